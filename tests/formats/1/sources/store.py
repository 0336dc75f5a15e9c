__all__ = ["Store"]


class Shelf:
    def get(self, key, default=None):
        return default


class Store(Shelf):
    size: int = 0

    @property
    def première(self) -> "Shelf | None":
        return super().get(self.size)
