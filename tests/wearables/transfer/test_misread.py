"""What the first release stored from files that it misread, in its database and in its exports."""

from datetime import date
from importlib import import_module

import pytest
from django.apps import apps

from tests.support.files import import_file
from tests.support.mcp import column, notes
from wearables.access import sharing
from wearables.basics.days import Span
from wearables.maintenance.schema import migrate_if_needed
from wearables.models import Connection, Document
from wearables.people.athletes import add_athlete
from wearables.providers.records import Record
from wearables.sync.derive import rebuild
from wearables.sync.store import packed

pytestmark = pytest.mark.whole_history

MIGRATION = "0003_mend_misread_files"
BEDTIMES = {"bedtime_start": "2024-03-13T23:00:00+00:00", "bedtime_end": "2024-03-14T07:00:00+00:00"}
MISREAD = (
    ("daily_activity", "trends", "2020-04-14", {"sedentary_time": 420, "resting_time": 420, "non_wear_time": 600}),
    ("daily_sleep", "trends", "2020-04-14", {"score": 78}),
    ("daily_activity", "trends", "2023-04-14", {"resting_time": 50_400, "non_wear_time": 36_000}),
    ("daily_sleep", "trends", "2023-04-14", {"score": 78, "contributors": {"restfulness": 64}}),
    ("daily_sleep", "trends", "2023-06-01", {"score": 80}),
    ("sleep", "file", "2024-03-14", {"type": "long_sleep", "total_sleep_duration": 27_000, **BEDTIMES}),
)


@pytest.fixture
def alex(transactional_db):
    athlete = add_athlete("alex", timezone="UTC")
    sharing.choose(athlete, {"oura": True}, None)
    ring = athlete.connections.create(provider="oura", state=Connection.State.IMPORTED)
    for collection, kind, day, fields in MISREAD:
        record = Record(f"{kind}-{day}", date.fromisoformat(day), {"id": f"{kind}-{day}", "day": day, **fields})
        origin = Document.Origin.TRENDS if kind == "trends" else Document.Origin.EXPORT
        ring.documents.create(collection=collection, origin=origin, **packed(record)._asdict())
        coverage, _ = ring.coverages.get_or_create(collection=collection)
        coverage.imported += [Span(record.day, record.day)]
        coverage.save()
    rebuild(ring)
    return athlete


def upgrade():
    import_module(f"wearables.migrations.{MIGRATION}").mend(apps, None)
    migrate_if_needed()


def on(ask, name, day, metric):
    result = ask.call("get_metrics", athlete=name, metrics=[metric], start_date=day, end_date=day)
    return column(result, metric).get(day) if result.get("rows") else None, notes(result)


def assert_mended(ask, name):
    assert [on(ask, name, day, "non_wear_h")[0] for day in ("2020-04-14", "2023-04-14")] == [10, 10]
    assert "dropped restfulness. Import the file again" in on(ask, name, "2020-04-14", "restfulness_score")[1]
    assert "earlier version" not in on(ask, name, "2023-04-14", "restfulness_score")[1]
    assert "another device's" in on(ask, name, "2023-06-01", "sleep_score")[1]
    assert "dropped temperature" in on(ask, name, "2024-03-14", "temp_deviation_c")[1]


def test_an_upgrade_corrects_or_asks_for_the_file_until_it_comes(alex, assistant, tmp_path):
    ask = assistant(alex)
    assert on(ask, "alex", "2020-04-14", "non_wear_h")[0] == pytest.approx(0.2, abs=0.05)

    upgrade()

    assert_mended(ask, "alex")
    (tmp_path / "a.csv").write_text("date,Sleep Score,Sleep Tranquility Score\n2020-04-14,78,64\n")
    (tmp_path / "b.csv").write_text(
        "day,type,total_sleep_duration,bedtime_start,bedtime_end,readiness_temperature_deviation\n"
        f"2024-03-14,long_sleep,27000,{','.join(BEDTIMES.values())},0.6\n"
    )
    for name in ("a.csv", "b.csv"):
        import_file(alex, tmp_path / name)
    for day, metric, value in (("2020-04-14", "restfulness_score", 64), ("2024-03-14", "temp_deviation_c", 0.6)):
        shown, said = on(ask, "alex", day, metric)
        assert (shown, "earlier version" in said) == (value, False)
    assert on(ask, "alex", "2024-03-14", "total_h")[0] == 7.5


def test_an_export_is_mended_once_whether_made_before_the_upgrade_or_after(alex, cli, assistant, tmp_path):
    before, after = add_athlete("before"), add_athlete("after")
    cli("exportdata", "--athlete", "alex", "--output", tmp_path / "before.zip")
    upgrade()
    cli("exportdata", "--athlete", "alex", "--output", tmp_path / "after.zip")

    assert "Corrected times of activity" in import_file(before, tmp_path / "before.zip")
    assert "Corrected" not in import_file(after, tmp_path / "after.zip")

    for athlete in (before, after):
        assert_mended(assistant(athlete), athlete.name)
