from store import Store as Depot


def main(*keys):
    depot = Depot()

    def fetch(key):
        return depot.get(key)

    return fetch(keys[0])
