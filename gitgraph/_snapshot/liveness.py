"""Which records a fold or a new base keeps."""

from collections.abc import Iterable

from gitgraph._facts.precise import PRECISE, place, winners
from gitgraph._facts.record import FAILED, Key
from gitgraph._languages import languages
from gitgraph._snapshot.inventory import Inventory, Selector


def live_precise(inventory: Inventory, stored: Iterable[Key]) -> dict[str, Key]:
    """The precise record in force for each path that has one."""
    best = winners(stored)
    sources = inventory.sources.items() if best else ()
    return {path: key for path, (blob, _) in sources if (key := best.get((blob, place(path))))}


class Liveness:
    """Other releases' records stay while their blob does, since a teammate may depend on them.
    Such a release may know a language or a suffix that this one does not."""

    def __init__(self, inventory: Inventory, stored: Iterable[Key]) -> None:
        selector = Selector(inventory.settings)
        #: The first path of each blob that the settings do not leave out.
        self.places = {
            blob: path
            for path, (_, blob) in sorted(inventory.listing.items(), reverse=True)
            if path in inventory.sources or (path not in inventory.skipped and selector.wants(path))
        }
        self._keys = set(inventory.sources.values())
        self._keys.update(live_precise(inventory, stored).values())
        self._tags = {language.tag for language in languages().values()}

    def __contains__(self, key: Key) -> bool:
        blob, tag = key[0], key[1].removesuffix(FAILED)
        known = tag in self._tags or tag.startswith(PRECISE)
        return (blob, tag) in self._keys or (not known and blob in self.places)
