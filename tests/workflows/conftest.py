import shutil

import pytest

from sandbox import Repo
from workflows.twins import Twins


@pytest.fixture
def twins(tmp_path, tmp_path_factory):
    """Copies of one pair, which the first test to ask for it makes."""
    template = tmp_path_factory.getbasetemp() / "twins"
    if not template.exists():
        Twins.create(tmp_path / "template")
        (tmp_path / "template").rename(template)
    copies = [Repo(shutil.copytree(template / name, tmp_path / name)) for name in ("ours", "plain")]
    for repo in copies:
        repo.git("update-index", "--refresh")
    return Twins(*copies)


@pytest.fixture
def ours(twins):
    return twins.ours
