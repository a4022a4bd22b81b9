import pytest

from tests.support.files import write_csv
from tests.support.mcp import column
from wearables.sync import drafts
from wearables.tasks import runner


@pytest.fixture
def drafted(monkeypatch):
    """Every change is made as a large one is."""
    monkeypatch.setattr(drafts, "MOST_RECORDS_AT_ONCE", -1)


@pytest.fixture
def held_back(monkeypatch):
    """The server in this process queues tasks, and starts none."""
    monkeypatch.setattr(runner, "wake", lambda: None)


@pytest.fixture
def alex(ring, stored_directly):
    """With one synced night, of 8 hours."""
    person = ring()
    person.add_night(1, 8)
    person.page = f"/athletes/{person.athlete.pk}/"
    return person.sync()


@pytest.fixture
def file(alex, tmp_path):
    """Two earlier nights, of 5 hours."""
    path = write_csv(tmp_path, "sleep", [alex.add_night(3, 5), alex.add_night(2, 5)])
    del alex.account.records["sleep"][1:]
    return path


@pytest.fixture
def hours(alex, assistant):
    """Of each night that an assistant is told of, the earliest first."""
    ask = assistant(alex)
    return lambda: list(column(ask.call("get_sleep"), "total_h").values())
