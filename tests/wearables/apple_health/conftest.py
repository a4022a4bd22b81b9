import os
from datetime import datetime
from itertools import count
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.support.files import import_file
from tests.support.people import Connected
from wearables.models import DailyMetrics
from wearables.people.athletes import add_athlete
from wearables.simulator.apple_health.export import Export

PARIS = ZoneInfo("Europe/Paris")


class Phone(Export):
    """Of an athlete in Paris, who exports in summer."""

    def __init__(self, person, folder):
        super().__init__(datetime(2025, 7, 1, 12, tzinfo=PARIS))
        self.person, self.athlete, self.folder, self._numbers = person, person.athlete, folder, count()

    def at(self, day, hour, minute=0, zone=PARIS):
        return datetime(2025, 1, day, hour, minute, tzinfo=zone)

    def zipped(self, *elements, **options):
        return self.write(self.folder / f"export{next(self._numbers)}.zip", elements, **options)

    def bring(self, *elements, **options):
        return import_file(self.athlete, self.zipped(*elements, **options), None)

    def days(self):
        rows = DailyMetrics.objects.filter(connection__athlete=self.athlete, connection__provider="apple_health")
        return {row.day.day if row.day.year == 2025 else str(row.day): row.values for row in rows}


@pytest.fixture
def phone(transactional_db, tmp_path):
    return Phone(Connected(add_athlete("sam", timezone=PARIS.key), None), tmp_path)


@pytest.fixture(scope="session")
def samples(reference):
    return Path(os.environ["REFERENCE_DIR"]) / "samples" / "apple-health"
