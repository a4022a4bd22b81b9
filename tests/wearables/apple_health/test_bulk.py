"""Runs of records are read all at once, and must give what the parser gives."""

from datetime import UTC, date, datetime

import pytest

from tests.support.files import import_file
from wearables.basics.errors import UserError
from wearables.models import Document
from wearables.people.athletes import add_athlete
from wearables.providers.apple_health.readers import bulk, document
from wearables.simulator.apple_health.export import PHONE, WATCH, Writer
from wearables.simulator.apple_health.synthetic import write_export
from wearables.simulator.life import Life
from wearables.simulator.people import ON_FILES_ALONE


def test_stamps_east_and_west():
    stamps = ["2024-02-29 23:30:05 +0545", "2021-01-01 02:56:10 -0930"]
    instants = [datetime(2024, 2, 29, 17, 45, 5, tzinfo=UTC), datetime(2021, 1, 1, 12, 26, 10, tzinfo=UTC)]

    assert bulk.seconds(stamps).tolist() == [each.timestamp() for each in instants]


@pytest.mark.parametrize(
    "stamp",
    [
        "2023-02-29 10:00:00 +0100",
        "2023-02-28 25:00:00 +0100",
        "2023-02-28 10:00:00 +2500",
        "2023-02-28 1:00:00 PM +01",
    ],
)
def test_other_stamps_are_left_to_the_parser(stamp):
    with pytest.raises(ValueError):  # noqa: PT011
        bulk.seconds([stamp])


def test_records_are_told_apart_by_who_wrote_them(phone):
    at, app = phone.at(2, 1), Writer("Dusk & Dawn")
    pulses = [phone.quantity("HeartRate", "count/min", bpm, at, by=by) for bpm, by in ((50, WATCH), (70, PHONE))]
    again = pulses[0].replace("0x3012772a0", "0x28").replace('"50"', '"51"')
    slept = phone.sleep("AsleepCore", at, 60, app, "Asia/Tokyo"), phone.sleep("Awake", at, 60, app)

    found = bulk.batches("".join((*pulses, again, *slept)).lstrip())

    assert [(each.attributes["sourceName"], len(each.values)) for each in found] == [
        (WATCH.name, 2),
        ("iPhone", 1),
        ("Dusk & Dawn", 2),
    ]
    assert (found[0].values, found[2].zones) == (["50", "51"], ["Asia/Tokyo", None])


def test_a_fault_amid_a_run_is_named_by_its_line(phone, monkeypatch):
    monkeypatch.setattr(document, "MB", 1500)
    records = [phone.quantity("StepCount", "count", -5 if day == 20 else day, phone.at(day, 9)) for day in range(1, 31)]

    # Eleven lines come before the first record.
    assert "Skipped 1 row of export.xml (line 31: its value cannot be true" in phone.bring(*records)
    assert {day: each["steps"] for day, each in phone.days().items()} == {n: n for n in range(1, 31) if n != 20}


def test_a_life_is_stored_alike_either_way(transactional_db, tmp_path, monkeypatch):
    path, read = write_export(tmp_path / "export.zip", Life(ON_FILES_ALONE, date(2025, 3, 1), 4), 30), []

    def stored(name, batches):
        monkeypatch.setattr(bulk, "batches", batches)
        import_file(athlete := add_athlete(name, timezone="UTC"), path, None)
        return sorted(Document.objects.filter(connection__athlete=athlete).values_list("collection", "day", "body"))

    def counting(piece, batches=bulk.batches):
        read.extend(found := batches(piece))
        return found

    def refusing(piece):
        raise ValueError

    monkeypatch.setattr(document, "MB", 4000)

    assert stored("sam", counting) == stored("kim", refusing)
    assert {each.attributes["type"][-9:] for each in read} >= {"HeartRate", "StepCount", "pAnalysis"}


@pytest.mark.parametrize("piece_size", [1500, 10**6])
def test_a_part_that_was_lost_on_disk_is_refused(phone, monkeypatch, piece_size):
    monkeypatch.setattr(document, "MB", piece_size)
    nights = [phone.sleep("AsleepCore", phone.at(day, 1), 3600, zone="UTC") for day in range(1, 31)]
    # Without the zeros, what is left would be whole records.
    nights[20] = "\0" * len(nights[20])

    with pytest.raises(UserError, match="damaged at line 72"):
        phone.bring(*nights)
