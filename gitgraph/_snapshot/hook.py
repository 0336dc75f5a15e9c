"""What runs at each commit: add one delta with the records that the snapshot lacks."""

import time

from gitgraph._extract.pool import Pool
from gitgraph._facts.record import FAILED
from gitgraph._git.listing import list_index, staged_changes
from gitgraph._git.repository import Repository
from gitgraph._reporter import Reporter
from gitgraph._snapshot.coverage import Coverage
from gitgraph._snapshot.delta import encode_deltas
from gitgraph._snapshot.extraction import Extraction
from gitgraph._snapshot.inventory import FOLDER, Inventory, is_base
from gitgraph._snapshot.staging import check_folders, stage


def add_delta(repository: Repository, reporter: Reporter, pool: Pool) -> list[str]:
    """The paths that were staged."""
    started = time.monotonic()
    listing = list_index(repository)
    changed = staged_changes(repository)
    if not changed or not any(is_base(path) for path in listing if path.startswith(FOLDER)):
        return []
    check_folders(repository, listing)
    inventory = Inventory.stored(repository, listing)
    coverage = Coverage.read(repository, inventory)
    # A blob with another release's record is left alone, or two teammates would each redo the
    # other's work. This commit's own files come first, in case the time runs out.
    recorded = {blob for blob, _ in coverage.notes}
    lacking = [
        p for p in coverage.missing() if p in changed or inventory.sources[p][0] not in recorded
    ]
    lacking.sort(key=lambda path: path not in changed)
    extraction = Extraction(repository, [inventory.sources[p] for p in lacking], inventory.settings)
    records = list(extraction.records(reporter, pool, started + inventory.settings.hook_seconds))
    delta = dict(list(encode_deltas(records))[:1])
    stage(repository, delta)
    if left := len(extraction.keys) - len(records):
        reporter.warn(f"{left} files are not in the snapshot yet; run `git graph update`")
    elif failed := [record for record in records if record.key[1].endswith(FAILED)]:
        path = next(p for p in lacking if inventory.sources[p][0] == failed[0].key[0])
        reporter.warn(f"{path} is not in the graph: {failed[0].note}")
    return list(delta)
