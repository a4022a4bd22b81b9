import os
from itertools import count
from pathlib import Path

import pytest

from tests.support.files import import_file
from tests.support.people import Connected
from wearables.people.athletes import add_athlete


@pytest.fixture
def sam(transactional_db):
    return Connected(add_athlete("sam", timezone="UTC"), None)


@pytest.fixture
def bring(tmp_path):
    """`bring(sam, {"ride.fit": content})` imports a folder with those files, and returns the report."""
    numbers = count()

    def run(person, files, shared=None):
        folder = tmp_path / f"folder{next(numbers)}"
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return import_file(person.athlete, folder, shared)

    return run


@pytest.fixture(scope="session")
def samples(reference):
    return Path(os.environ["REFERENCE_DIR"]) / "samples"
