from itertools import count

import pytest

from tests.support.files import import_file
from wearables.people.athletes import add_athlete


@pytest.fixture
def sam(transactional_db, clock):
    clock.move_to("2026-05-20T12:00:00+00:00")
    return add_athlete("sam", timezone="America/New_York")


@pytest.fixture
def bring(tmp_path):
    """`bring(sam, {"sleeps.csv": text})` imports a folder with those files, and returns the report."""
    numbers = count()

    def run(athlete, files):
        (folder := tmp_path / f"folder{next(numbers)}").mkdir()
        for name, content in files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return import_file(athlete, folder, None)

    return run
