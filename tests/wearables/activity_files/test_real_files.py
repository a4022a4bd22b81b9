"""Real files, against the values that were read from them by other means."""

import random
from datetime import UTC, datetime

import pytest

from tests.support.files import import_file
from tests.support.mcp import notes, rows
from wearables.recordings.normalize import figures, fit
from wearables.recordings.normalize.activities import records_in
from wearables.recordings.normalize.track import Track
from wearables.simulator.files import fit as writer

pytestmark = pytest.mark.usefixtures("direct")

# By the local start for an athlete in Tokyo: sport, timer seconds, metres, heart rate and power.
EXPECTED = {
    "2013-08-17T03:05": ("Ride", 4700, 41339, 154, 276),
    "2019-02-17T14:26": ("Ride", 13471, 78941, 124, 102),
    "2026-01-19T14:57": ("Ride", 4740, 31218, 113, 134),
    "2011-09-25T22:00": ("Ride", 10641, 92622, 162, None),
    "2020-10-25T11:10": ("Ride", 11287, 32146, 132, None),
    "2026-01-31T15:23": ("Ride", 9303, 59583, 134, None),
    "2015-12-20T11:21": ("NordicSki", 2987, 10715, 153, None),
    "2017-10-05T09:04": ("VirtualRide", 1808, 13400, None, 123),
    "2017-01-18T02:06": ("Run", 3424, 6754, 131, 218),
    "2018-06-14T16:55": ("Run", 1681, 5383, 158, 252),
    "2017-06-11T07:34": ("Run", 57, 158, 90, None),
    "2017-06-13T09:42": ("Swim", 4372, 2606, 142, None),
    "2018-05-27T09:33": ("OpenWaterSwim", 1988, 1645, 165, None),
    "2018-05-27T10:06": ("Transition", 170, 142, 176, None),
    "2018-05-27T10:08": ("Ride", 4422, 40909, 172, None),
    "2018-05-27T11:22": ("Transition", 61, 32, 164, None),
    "2018-05-27T11:23": ("Run", 2851, 9806, 176, None),
    # Cut short: it has 14,391 records, a second apart.
    "2020-09-12T21:23": ("Ride", 14391, 113551, 143, None),
    "2021-09-27T23:13": ("Run", 3558, 11274, None, None),
    # From power-on: the activity's local time of 698,070,063 s was 3,887 s after the start.
    "2012-02-13T11:16": ("Run", 3773, 10249, 170, None),
    # Each of these two is there as GPX too.
    "2021-01-10T17:54": ("Run", 4753, 12008, 151, None),
    "2021-04-16T22:37": ("Run", 190, 159, 85, None),
    "2022-07-17T01:08": ("Other", 1112, 1158, 88, None),
    "2025-08-30T20:29": ("Other", 761, 1088, None, None),
    "2022-05-29T17:53": ("Run", 1428, 3323, None, None),
}


def test_every_sample_through_the_command(samples, cli, assistant, sam):
    cli("athlete", "edit", "sam", "--timezone", "Asia/Tokyo")

    report = cli(
        "importdata", *(samples / each for each in ("fit", "tcx", "gpx", "strava/one-run")), "--athlete", "sam"
    )

    assert "Skipped route-without-times.gpx: it is a route" in report
    assert ("of nick.fit: cut short" in report, "of strava-android-app" in report) == (True, True)
    ask, columns = assistant(sam), "start,id,name,type,moving_min,distance_km,avg_bpm,avg_watts,load,normalized_watts"
    answer = ask.call("list_activities", start_date="ever", columns=columns)
    found = {row["start"]: row for row in rows(answer)}
    assert sorted(found) == sorted(EXPECTED)
    for start, (sport, seconds, metres, bpm, watts) in EXPECTED.items():
        row = found[start]
        assert (row["type"], row["moving_min"], row["avg_watts"]) == (sport, round(seconds / 60), watts), start
        assert row["distance_km"] == pytest.approx(metres / 1000, abs=0.051), start
        assert row["avg_bpm"] == (bpm and pytest.approx(bpm, abs=2)), start
    for start, load in {"2013-08-17T03:05": 118.7, "2019-02-17T14:26": 190, "2026-01-19T14:57": 54.5}.items():
        assert found[start]["load"] == pytest.approx(load, rel=0.03)
    assert found["2022-05-29T17:53"]["name"] == "Laufen Landal Park"
    assert "(2020-09-12) is cut short" in notes(answer)
    swim = ask.call("get_activity_streams", activity_id="2017-06-13", types="heartrate")
    assert swim["summary"]["heartrate"]["mean"] == pytest.approx(142, abs=5)
    assert len(ask.call("get_activity_intervals", activity_id="2013-08-17")["rows"]) == 8
    assert "hrv" in ask.call("get_activity_streams", activity_id="2017-06-11")["available"]


@pytest.mark.parametrize(("name", "watts"), [("Edge810-Vector-2013-08-16-15-35-10", 301), ("road-with-power", 151)])
def test_our_own_normalised_power_is_the_devices(samples, name, watts):
    recorded = fit.read((samples / f"fit/{name}.fit").read_bytes())

    track = Track.of(recorded.sessions[0].points, recorded.pauses)

    assert figures.normalized_watts(track) == pytest.approx(watts, rel=0.03)


def test_a_gpx_has_its_own_totals(samples):
    (record,) = records_in((samples / "gpx/strava_export.gpx").read_bytes(), "f")

    assert (record.payload["sport"], record.payload["timer_s"]) == ("Run", 5127)
    assert record.payload["distance_m"] == pytest.approx(12594.6, abs=0.1)


def test_load_is_that_of_intervals_icu(reference, sam, bring, assistant):
    ride = reference("samples/intervals/ride-watts-continuous.json")
    streams = {"time": list(range(len(ride["streams"]["watts"]))), "watts": ride["streams"]["watts"]}
    messages = writer.activity(datetime(2026, 7, 29, 6, tzinfo=UTC), "Ride", streams, settings={"ftp": 290})

    bring(sam, {"ride.fit": writer.encoded(messages)})

    assert assistant(sam).call("get_activity", activity_id="latest")["load"] == pytest.approx(72, abs=2)


def test_a_real_table_of_stravas_gives_its_totals_without_the_files(samples, sam, assistant):
    report = import_file(sam.athlete, samples / "strava/activities-en-2023.csv", None)

    totals = assistant(sam).call("list_activities", start_date="ever")["totals"]
    assert (totals["activities"], totals["distance_km"], totals["moving_h"]) == (112, 490.2, round(194_000 / 3600, 2))
    assert "93 rows of activities-en-2023.csv named a file that is missing" in report


def totals(records):
    return [
        [each.payload.get(key) for key in ("start", "sport", "timer_s", "distance_m", "avg_hr")] for each in records
    ]


def spoilt(content, chance):
    at, how = chance.randrange(len(content)), chance.choice(["cut", "flip", "noise", "gap"])
    changed = {"cut": b"", "flip": bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :]}
    changed |= {"noise": chance.randbytes(40) + content[at + 40 :], "gap": content[at + chance.randrange(1, 300) :]}
    return how, content[:at] + changed[how]


@pytest.mark.parametrize(
    ("name", "tries"),
    [
        *(("fit/garmin-fenix-5-run.fit", 150), ("fit/compressed-speed-distance.fit", 40)),
        *(("fit/sample_mulitple_header.fit", 8), ("fit/event_timestamp.fit", 4)),
        *(("tcx/testdata.tcx", 100), ("gpx/testdata.gpx", 100)),
    ],
)
def test_a_spoilt_file_is_refused_or_flagged_or_right(samples, name, tries):
    content, chance = (samples / name).read_bytes(), random.Random(name)
    whole, outcomes = totals(records_in(content, "f")), set()

    for _ in range(tries):
        how, changed = spoilt(content, chance)
        found = records_in(changed, "f")
        is_told = isinstance(found, str) or all(each.payload["measures"].get("fault") for each in found)
        outcomes.add(is_told)
        # XML has no checksum, so a changed digit cannot be seen.
        if not is_told and (how == "cut" or name.startswith("fit")):
            assert totals(found) == whole, how

    assert True in outcomes
