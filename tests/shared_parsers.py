"""Parser processes that outlast their pool, since starting one costs more than most tests do."""

from collections import defaultdict

from gitgraph._extract.pool import Pool

#: By their module, the workers that wait for the next pool.
_waiting = defaultdict(list)


def share(monkeypatch):
    """Have each pool start with the idle workers of those before it."""
    start, close = Pool.__init__, Pool.__exit__

    def take_over(pool, *arguments):
        start(pool, *arguments)
        pool._idle += _waiting.pop(pool._module, ())
        pool._all += pool._idle

    def hand_on(pool, *_):
        with pool._lock:
            idle, pool._idle = pool._idle, []
            pool._all = [worker for worker in pool._all if worker not in idle]
        _waiting[pool._module] += idle
        close(pool)

    monkeypatch.setattr(Pool, "__init__", take_over)
    monkeypatch.setattr(Pool, "__exit__", hand_on)


def end():
    while _waiting:
        for worker in _waiting.popitem()[1]:
            worker.close()
