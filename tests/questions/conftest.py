import pytest


@pytest.fixture
def shop(repo):
    repo.commit(
        {
            "shop/__init__.py": "",
            "shop/cart.py": """
                class Cart:
                    def add(self, item):
                        return check(item)

                    def clear(self):
                        pass


                def check(item):
                    return item
                """,
            "main.py": """
                from shop.cart import Cart, check


                def add(thing):
                    thing.add(1)
                    Cart().add(check(2))
                """,
        }
    )
    return repo
