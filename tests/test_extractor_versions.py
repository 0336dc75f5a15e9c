"""One extractor version gives one record for a blob, or `verify` would call old records false.

After raising a version or adding fixtures, run `python tests/test_extractor_versions.py`.
"""

import json
from pathlib import Path

import xxhash

from annotated import FIXTURES, read_fixture
from gitgraph._extract.worker import extract
from gitgraph._languages import Detector

RECORDED = Path(__file__).parent / "formats" / "extractors.json"


def digests():
    """{extractor: {hash of a fixture's file: hash of its record}}"""
    found, detector = {}, Detector({})
    for fixture in sorted(FIXTURES.glob("*/*.txt")):
        for path, data in read_fixture(fixture)[0].items():
            if tag := detector.tag(path):
                note, content = extract(tag, data)
                record = xxhash.xxh32_hexdigest(b"".join([note.encode(), *content]))
                found.setdefault(tag, {})[xxhash.xxh32_hexdigest(data)] = record
    return found


def changed(recorded, current):
    return sorted(
        tag
        for tag, records in current.items()
        if any(
            recorded.get(tag, {}).get(blob, record) != record for blob, record in records.items()
        )
    )


def test_records_change_only_with_the_version():
    recorded, current = json.loads(RECORDED.read_text()), digests()
    assert changed(recorded, current) == [], "raise the version of these languages"
    assert sorted(current.keys() - recorded.keys()) == [], "run this file to record them"


if __name__ == "__main__":
    current = digests()
    if RECORDED.exists() and (stale := changed(json.loads(RECORDED.read_text()), current)):
        raise SystemExit(f"raise the version of {', '.join(stale)} first")
    lines = [
        f"{json.dumps(tag)}: {json.dumps(records)}" for tag, records in sorted(current.items())
    ]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n")
