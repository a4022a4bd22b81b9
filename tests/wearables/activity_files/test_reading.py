"""Files of our own, with the habits and the faults of real ones."""

import gzip
import io
from datetime import UTC, datetime, timedelta, timezone
from itertools import accumulate

import pytest

from tests.support.files import import_file, write_csv, write_zip
from tests.support.mcp import column, notes, rows
from tests.support.stored import whole_database
from tests.support.workouts import (
    STRAVA_HEADINGS,
    fit_file,
    fit_messages,
    gpx_file,
    strava_row,
    strava_table,
    tcx_file,
)
from wearables.basics.errors import UserError
from wearables.models import Activity, Document
from wearables.providers.files.readers import strava_dates
from wearables.recordings.normalize import activities
from wearables.simulator.files import fit
from wearables.transfer.archive import MB

pytestmark = pytest.mark.usefixtures("direct")

START = datetime(2024, 3, 4, 9, tzinfo=UTC)
MONITORING = fit.encoded([("file_id", {"type": fit.MONITORING})])


def zipped(files):
    return write_zip(io.BytesIO(), files).getvalue()


def payload_of(content):
    (record,) = activities.records_in(content, "f")
    return record.payload


def test_a_garmin_export_with_bad_files_gives_the_good_ones_and_opens_nothing_else(sam, assistant, tmp_path):
    whole = fit_file(sam.at(4, 9), minutes=40, mps=5)
    uploads = {
        "A.FIT": fit_file(sam.at(1, 9), mps=8),
        "b.tcx.gz": gzip.compress(b" " * 10 + tcx_file(sam.at(2, 9))),
        f"{'long' * 30}.gpx": gpx_file(sam.at(3, 9), name="Café").decode().encode("utf-16"),
        "cut.fit": whole[: len(whole) // 2],
        **{"route.gpx": gpx_file(None), "day.fit": MONITORING, "empty.fit": b"", "photo.fit": b"\x89PNG" * 99},
        "broken.zip": zipped({"lost.fit": whole})[:200],
    }
    export = {
        "DI_CONNECT/DI-Connect-Uploaded-Files/Part1.zip": zipped(uploads),
        "DI_CONNECT/DI-Connect-Wellness/sleepData.json": '{"sleep": [{"summary_date": "2024-03-04"}]}',
    }

    report = import_file(sam.athlete, write_zip(tmp_path / "export.zip", export), None)

    for words in ("route.gpx: it is a route", "day.fit: it is a monitoring file", "empty.fit, photo.fit: it is not"):
        assert f"Skipped {words}" in report
    for words in (
        "broken.zip: it is damaged",
        "unopened, since no tool needs them: sleepData",
        "of cut.fit: cut short",
    ):
        assert words in report
    answer = assistant(sam).call("list_activities", columns="moving_min,distance_km,name")
    assert answer["rows"] == [
        [60, 28.8, None],
        [60, 10.8, None],
        [60, 10.8, "Café"],
        [20, pytest.approx(6, abs=0.2), None],
    ]
    assert "is cut short, so its figures are of the part" in notes(answer)


def test_zips_three_deep(sam, bring):
    inner = {f"{ago}.zip": zipped({"ride.fit": fit_file(sam.at(ago, 9), bpm=130)}) for ago in (1, 2)}

    assert "Stored 2 new" in bring(sam, {"outer.zip": zipped({"middle.zip": zipped(inner)})})


def test_files_are_read_once_and_by_several_processes(sam, bring, monkeypatch):
    files = {f"{day}.tcx": tcx_file(sam.at(day, 9), minutes=240) for day in (1, 2, 3)}
    assert sum(map(len, files.values())) > MB
    monkeypatch.setattr(activities, "fit", None)
    monkeypatch.setattr(activities, "tracks", None)

    assert "Stored 3 new" in bring(sam, files)
    assert "Stored 0 new or changed records. 1 more" in bring(sam, {"renamed.tcx.gz": gzip.compress(files["1.tcx"])})


def test_a_lone_file_needs_no_ending_and_a_lone_bad_one_stores_nothing(sam, bring):
    with pytest.raises(UserError, match=r"Nothing was stored.*route\.gpx: it is a route"):
        bring(sam, {"route.gpx": gpx_file(None)})
    assert not sam.athlete.connections.exists()

    assert "Stored 1 new" in bring(sam, {"download": fit_file(START, bpm=130)})


def test_one_import_holds_a_rings_files_and_activities(ring, bring, tmp_path):
    alex = ring()
    nights = write_csv(tmp_path, "sleep", [alex.add_night(1)]).read_bytes()

    report = bring(alex, {"sleepmodel.csv": nights, "ride.fit": fit_file(alex.at(1, 9), bpm=130)})

    assert "Stored 2 new" in report


LAUGHS = b'<?xml version="1.0"?><!DOCTYPE gpx [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><gpx>&b;</gpx>'
BOMBS = {
    "gzip": (lambda: {"bomb.fit.gz": gzip.compress(bytes(20 * MB))}, "over 200 times"),
    "zip": (lambda: {"bomb.zip": zipped({"a.fit": bytes(20 * MB)})}, "over 200 times"),
    "gzip in a zip": (
        lambda: {"a.zip": zipped({"a.fit.gz": gzip.compress(bytes(20 * MB), 0)[: 7 * MB] + bytes(9 * MB)})},
        "200",
    ),
    "many small": (lambda: {"a.zip": zipped({f"{n}.zip": SMALL for n in range(80)})}, "over 200 times"),
    "deep": (
        lambda: {"1.zip": zipped({"2.zip": zipped({"3.zip": zipped({"4.zip": zipped({"a.fit": b""})})})})},
        "3 deep",
    ),
    "entities": (lambda: {"laughs.gpx": LAUGHS.decode().encode("utf-16")}, "XML entities"),
}
SMALL = zipped({"a.fit": bytes(7 * MB)})


@pytest.mark.parametrize("kind", BOMBS)
def test_a_bomb_refuses_the_whole_import(sam, bring, kind):
    (files, cause), before = BOMBS[kind], whole_database()

    with pytest.raises(UserError, match=f"{cause}.*nothing was stored"):
        bring(sam, {"0.fit": fit_file(START, bpm=130)} | files())

    assert whole_database() == before


def test_a_wrong_checksum_is_said_and_gives_no_best(sam, bring, assistant):
    content = bytearray(fit_file(sam.at(1, 9), watts=200))
    content[-1] ^= 1

    assert "the checksum is wrong" in bring(sam, {"ride.fit": bytes(content)})

    answer = assistant(sam).call("get_best_efforts")
    assert (answer["rows"], "has a wrong checksum" in notes(answer)) == ([], True)


def test_zero_is_no_heart_rate_and_a_pause_is_no_time():
    streams = {"time": [*range(600), *range(4000, 4600)], "heartrate": [0] * 300 + [150] * 900, "watts": [0] * 1200}
    messages = [each for each in fit.activity(START, "Ride", streams) if each[0] != "session"]

    found = payload_of(fit.encoded(messages))

    assert (found["timer_s"], found["elapsed_s"], found["avg_hr"], found.get("avg_watts")) == (1199, 4599, 150, None)


def test_records_that_run_backwards_and_laps_with_wrong_starts(sam, bring, assistant):
    streams = {"time": list(range(600)), "watts": [100] * 300 + [300] * 300}
    laps = [{"start_time": 0, "timer_s": 300, "elapsed_s": 300}] * 2
    first, *rest = fit.activity(sam.at(1, 9), "Ride", streams, laps=laps)

    bring(sam, {"ride.fit": fit.encoded([first, *reversed(rest)])})

    found = rows(assistant(sam).call("get_activity_intervals", activity_id="latest", split="laps"))
    assert [(lap["start_s"], lap["avg_watts"]) for lap in found] == [(0, 100), (300, 300)]


def test_an_app_that_swaps_utc_and_local_time():
    *messages, (name, times) = fit_messages(START.astimezone(timezone(timedelta(hours=2))), bpm=130)
    swapped = {"timestamp": times["local_timestamp"], "local_timestamp": times["timestamp"]}

    assert payload_of(fit.encoded([*messages, (name, swapped)]))["offset_s"] == 7200


def test_power_in_tcx_and_the_gradient_in_gpx():
    uphill = payload_of(gpx_file(START, grade=0.1))

    assert payload_of(tcx_file(START, "Biking", watts=220))["measures"]["normalized_watts"] == 220
    cost = 155.4e-5 - 30.4e-4 - 43.3e-3 + 46.3e-2 + 1.95 + 3.6
    assert uphill["grade_adjusted_mps"] == pytest.approx(3 * cost / 3.6, rel=0.002)
    assert uphill["climb_m"] == pytest.approx(1080, rel=0.01)


def test_decoupling_and_a_jump_of_the_gps():
    metres = [3.0 * time + 2000 * (time > 900) for time in range(3600)]
    streams = {"time": list(range(3600)), "heartrate": [140] * 1800 + [154] * 1800, "distance": metres}

    found = payload_of(fit.encoded(fit.activity(START, "Run", streams | {"velocity_smooth": [3] * 3600})))

    assert found["decoupling_pct"] == pytest.approx(100 * (1 - 140 / 154), abs=0.01)
    assert found["measures"]["bests"]["pace"]["5000"] == pytest.approx(5000 / 3, abs=1)


def test_a_day_without_an_offset_follows_the_athletes_zone(sam, bring, cli):
    evening = START.replace(hour=20)
    bring(sam, {"run.gpx": gpx_file(evening), "ride.fit": fit_file(evening + timedelta(days=2), bpm=130)})

    cli("athlete", "edit", "sam", "--timezone", "Asia/Tokyo")

    found = Activity.objects.order_by("day").values_list("day", "start_local")
    assert [(str(day), start) for day, start in found] == [
        ("2024-03-05", "2024-03-05T05:00:00"),
        ("2024-03-06", "2024-03-06T20:00:00"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        *("Mar 4, 2024, 3:53:35 PM", "Mar 4, 2024, 3:53:35\u202fPM", "4 mrt. 2024 15:53:35", "2024-03-04 15:53:35"),
        *("04.03.2024, 15:53:35", "4 mars 2024, 15:53:35", "4 de mar. de 2024 15:53:35", "4 мар. 2024 г., 15:53:35"),
        *("2024年3月4日 下午3:53:35", "2024/03/04 15:53:35", "4 mar 2024, 3:53:35 p. m.", "4. mar. 2024 15.53.35"),
    ],
)
def test_stravas_dates(text):
    found = strava_dates.moment(text, strava_dates.day_comes_first([text]))

    assert found == datetime(2024, 3, 4, 15, 53, 35, tzinfo=UTC).timestamp()


def test_a_date_with_slashes_needs_another_to_settle_its_order():
    texts = ["3/4/2024 15:53", "3/14/2024 15:53"]

    assert "day or the month first" in strava_dates.moment(texts[0], strava_dates.day_comes_first(texts[:1]))
    assert strava_dates.moment(texts[0], strava_dates.day_comes_first(texts)) == START.timestamp() + 6 * 3600 + 53 * 60


@pytest.mark.parametrize("layout", ["2023", "2020"])
def test_stravas_archive_in_another_language(sam, assistant, tmp_path, layout):
    translated = {name: f"Столбец {chr(0x4E00 + number)}" for number, name in enumerate(STRAVA_HEADINGS)}
    table = [
        [translated[name] for name in STRAVA_HEADINGS],
        strava_row(11, "04.03.2024, 09:00:00", "Утро", "Кросс", "activities/901.fit.gz", metres=5400, gear="Blue"),
        strava_row(12, "05.03.2024, 09:00:00", "By hand", "Кросс", seconds=1500, metres=4730, gear="Blue"),
        strava_row(13, "06.03.2024, 09:00:00", "Lost", "Radfahrt", "#error#", metres=30_000),
        strava_row(14, "some day", "Undated", "Кросс"),
    ]
    headings, *entries = [row if layout == "2023" else [*row[:7], *row[8:10], *row[11:74]] for row in table]
    archive = {
        "activities.csv": strava_table(entries, headings),
        "activities/901.fit.gz": gzip.compress(fit_file(START, "Run", 30, mps=3)),
        "routes/1.gpx": gpx_file(START + timedelta(days=9)),
        "profile.csv": "day;spo2_percentage\n2024-03-04;97\n",
    }

    report = import_file(sam.athlete, write_zip(tmp_path / "export_1.zip", archive), None)

    ask = assistant(sam)
    assert ask.call("list_activities", start_date="ever", columns="name,type,moving_min,distance_km,gear")["rows"] == [
        ["Lost", "Ride", 60, 30, None],
        ["By hand", "Run", 25, 4.73, "Blue"],
        ["Утро", "Run", 30, 5.4, "Blue"],
    ]
    assert column(ask.call("get_gear"), "distance_km") == {"Blue": 10.1}
    assert ("line 5: its date cannot be read" in report, "needs them: 1.gpx, profile.csv" in report) == (True, True)
    assert not Document.objects.filter(body__contains="private").exists()


def test_a_table_whose_columns_were_moved_is_refused(sam, bring):
    with pytest.raises(UserError, match="have been moved"):
        bring(sam, {"activities.csv": strava_table([strava_row(1, START, "Run", "Run")[::-1]], STRAVA_HEADINGS[::-1])})


@pytest.mark.parametrize("removed", [4, 13], ids=["description", "weight"])
def test_a_table_with_a_column_removed_is_refused(sam, bring, removed):
    row = strava_row(1, START, "Run", "Run", "activities/1.fit")
    headings, row = ([*each[:removed], *each[removed + 1 :]] for each in (STRAVA_HEADINGS, row))

    with pytest.raises(UserError, match="moved or removed"):
        bring(sam, {"activities.csv": strava_table([row], headings)})


@pytest.mark.parametrize(
    "figures", [("4,020", "12,500"), ("4.020", "12.500,0"), ("4020,0", "12500,0"), ("4 020", "12,500.00")]
)
def test_a_spreadsheets_marks_in_stravas_figures(sam, bring, figures):
    row = strava_row("17.0", START, "Run", "Run")
    row[15:18] = figures[0], *figures

    bring(sam, {"activities.csv": strava_table([row])})

    assert list(Activity.objects.values_list("moving_s", "distance_m", "known_as")) == [(4020, 12_500, "17")]


def test_a_file_that_was_cropped_at_strava_is_said_to_be_and_outlives_the_archives_undo(sam, bring, assistant, cli):
    content, row = fit_file(sam.at(1, 9), "Run", mps=4), strava_row(1, sam.at(1, 9), "Run", "Run", "activities/1.fit")
    bring(sam, {"run.fit": content})

    bring(sam, {"activities.csv": strava_table([row]), "activities/1.fit": content})

    answer = assistant(sam).call("get_best_efforts")
    assert (answer["rows"], "another distance than Strava's" in notes(answer)) == ([], True)
    cli("imports", "undo", sam.athlete.imports.order_by("pk").last().pk)
    assert assistant(sam).call("get_activity_streams", activity_id="latest")["samples"] == 720


def test_a_gpx_gains_no_distance_in_a_pause_or_from_a_stray_point():
    before = gpx_file(START, minutes=30, name="Hill & dale").replace(b'lat="10.0202', b'lat="11.0202')
    after = gpx_file(START + timedelta(minutes=90), minutes=30).replace(b'lon="-30"', b'lon="-30.3"')
    assert b"11.0202" in before

    found = payload_of(before.partition(b"</trkseg>")[0] + after.partition(b"<trkseg>")[2])

    assert (found["name"], found["timer_s"], found["distance_m"]) == ("Hill & dale", 3600, pytest.approx(10_800, abs=1))
    assert found["measures"]["bests"]["pace"]["1000"] == pytest.approx(1000 / 3, abs=0.2)


def test_a_stretch_in_a_car_holds_no_best():
    metres = list(accumulate([3.0] * 900 + [9.0] * 600 + [3.0] * 900))

    found = payload_of(fit.encoded(fit.activity(START, "Run", {"time": list(range(2400)), "distance": metres})))

    assert found["measures"]["bests"]["pace"]["400"] == pytest.approx(400 / 3, abs=0.2)
