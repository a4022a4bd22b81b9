from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.garmin import Watch
from wearables.providers.registry import providers


@pytest.fixture
def watch(simulator, transactional_db, short_history, monkeypatch):
    """`watch("alex")` adds an athlete and connects an empty Garmin account, with a few weeks to cross."""
    start = datetime.now(UTC).date() - timedelta(days=70)
    monkeypatch.setitem(providers(), "garmin", replace(providers()["garmin"], history_start=start))
    return lambda *args, **options: Watch.connect(simulator, *args, **options)


@pytest.fixture
def asked(simulator):
    """The paths that were requested and hold these words."""
    return lambda words: [request.path for request in simulator.requests if words in request.path]
