"""Files that were merged, thinned out or edited, and what the answers about them must own up to."""

import multiprocessing
import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.mcp import notes, rows
from tests.support.workouts import fit_file, gpx_file, strava_row, strava_table, tcx_file
from wearables.basics.errors import UserError
from wearables.models import Activity
from wearables.people import thresholds
from wearables.providers.files.readers import pool
from wearables.recordings import rows as file_rows
from wearables.recordings.normalize.activities import records_in
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct")

START = datetime(2024, 3, 4, 9, tzinfo=UTC)


def merged(first, second, tag):
    """With the second's elements of that name after the first's."""
    end = f"</{tag}>".encode()
    before, _, after = first.rpartition(end)
    return before + end + second[re.search(f"<{tag}[ >]".encode(), second).start() : second.rindex(end)] + end + after


def thinned(content, minutes):
    head, *points = re.split(rb"(?=<trkpt |<Trackpoint>)", content)
    return head + b"".join(points[:: minutes * 12])


def payloads(content):
    return [record.payload for record in records_in(content, "f")]


@pytest.mark.parametrize(("write", "tag"), [(gpx_file, "trkpt"), (tcx_file, "Lap")])
def test_outings_days_apart_in_one_track_all_count(write, tag):
    found = payloads(merged(write(START), write(START + timedelta(3), minutes=50), tag))

    assert [(each["day"], each["timer_s"], round(each["distance_m"])) for each in found] == [
        ("2024-03-04", 3600, 10_800),
        ("2024-03-07", 3000, 9000),
    ]


def test_a_track_with_an_unset_clock_is_named_and_spares_the_other(sam, bring):
    report = bring(sam, {"two.gpx": merged(gpx_file(START.replace(year=1971)), gpx_file(START), "trk")})

    assert (Activity.objects.get().moving_s, "Left out a part of two.gpx" in report) == (3600, True)


def test_sparse_points_keep_their_totals_and_hold_no_best_power():
    (hike,) = payloads(thinned(gpx_file(START, "hiking", 280, mps=1), 40))
    (ride,) = payloads(thinned(tcx_file(START, "Biking", watts=200), 10))

    assert (hike["timer_s"], round(hike["distance_m"])) == (16_800, 16_800)
    assert (ride["avg_watts"], "power" in ride["measures"]["bests"]) == (200, False)


def test_a_tcx_lap_gives_way_to_points_that_contradict_it(sam, bring, assistant):
    edits = [
        (b"<TotalTimeSeconds>3600", b"<Calories>900000000</Calories><TotalTimeSeconds>60"),
        (b'StartTime="20', b'StartTime="19'),
        (b"</Lap>", b'</Lap><Lap StartTime="9999-01-01T00:00:00Z"></Lap>'),
    ]
    bring(sam, {f"{ago}.tcx": tcx_file(sam.at(ago, 9)).replace(*edit) for ago, edit in enumerate(edits, 1)})

    stored = Activity.objects.order_by("-day").values_list("day", "moving_s", "kcal")
    assert list(stored) == [(sam.day(ago), 3600, None) for ago in (1, 2, 3)]
    assert assistant(sam).call("get_activity_intervals", activity_id=str(sam.day(3)))["rows"]


def test_an_impossible_load_gives_way_to_the_next_basis(sam, bring, assistant):
    thresholds.enter(sam.athlete, {"ftp": 50, "threshold_hr": 150}, None)
    bring(sam, {"ride.fit": fit_file(sam.at(1, 9), watts=250, bpm=150)})

    ((load, basis),) = assistant(sam).call("list_activities", columns="load,load_basis")["rows"]

    assert (load, basis.startswith("heart rate")) == (100, True)


def test_an_edited_exports_impossible_threshold_is_not_used():
    (payload,) = payloads(fit_file(START, bpm=150))
    payload["measures"]["settings"] = {"threshold_hr": 9e6, "ftp": 250}

    assert re.search(r'"settings":\{"ftp":250(\.0)?\}', file_rows.activity(payload).measured)


def test_stravas_rows_find_files_that_differ_by_their_ending_and_unknown_types_are_named(sam, bring):
    table = [
        strava_row(1, START, "first", "Run", "activities/1.fit.gz", metres=10_800),
        strava_row(2, START + timedelta(1), "second", "Ride", "activities/1.gpx", metres=10_800),
        strava_row(3, START + timedelta(2), "third", "Sortie en VTT"),
        strava_row(4, START + timedelta(3), "fourth", "Polkujuoksu"),
    ]
    files = {"activities/1.fit": fit_file(START, "Run", mps=3), "activities/1.gpx": gpx_file(START + timedelta(1))}

    report = bring(sam, files | {"activities.csv": strava_table(table)})

    sports = {"first": "Run", "second": "Ride", "third": "MountainBikeRide", "fourth": "Polkujuoksu"}
    assert dict(Activity.objects.values_list("name", "sport")) == sports
    assert "Kept as sports of their own: Polkujuoksu." in report


@pytest.mark.parametrize("distances", [("10.05", "40.2"), ("10050.0", "40200.0")])
def test_the_oldest_strava_table_in_either_unit(sam, bring, distances):
    headings = ["id", "date", "name", "type", "description", "elapsed_time", "distance", "commute", "gear", "filename"]
    done = zip((1, 2, 3), ("Run", "Ride", "Swim"), (*distances, "1500.0"), strict=True)
    table = [[day, f"2018-03-0{day} 09:00:00", "", kind, "", 3600, far, "", "", ""] for day, kind, far in done]

    bring(sam, {"activities.csv": strava_table(table, headings)})

    assert [round(each.distance_m) for each in Activity.objects.order_by("day")] == [10_050, 40_200, 1500]


def test_a_worker_that_is_killed_ends_the_import_and_stores_nothing(sam, bring, monkeypatch):
    def kill_workers_first(member, content_of=pool.content_of):
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        return content_of(member)

    others = set(multiprocessing.active_children())
    monkeypatch.setattr(pool, "LEAST_BYTES_FOR_WORKERS", 0)
    monkeypatch.setattr(pool, "content_of", kill_workers_first)
    monkeypatch.setattr(pool.os, "cpu_count", lambda: 2)

    with pytest.raises(UserError, match="nothing was stored"):
        bring(sam, {f"{ago}.tcx": tcx_file(sam.at(ago, 9), minutes=300) for ago in (1, 2, 3)})

    assert (Activity.objects.count(), set(multiprocessing.active_children())) == (0, others)


def test_a_ride_that_only_the_ring_saw_is_not_passed_off_as_rest(ring, bring, assistant):
    alex = ring()
    for ago, kind in ((3, "cycling"), (2, "cycling"), (1, "walking")):
        alex.add("workout", records.workout(alex.at(ago, 9), 50, kind))
    bring(alex, {f"{ago}.fit": fit_file(alex.at(ago, 9), watts=200) for ago in (9, 3)})
    ask = assistant(alex.sync())

    for tool, arguments in (("get_metrics", {"metrics": "load,ctl"}), ("get_training_readiness", {})):
        assert "Not counted: 2 workouts that only the ring saw" in notes(ask.call(tool, **arguments)), tool
    assert "form lacks 1 workout that only the ring saw" in rows(ask.call("get_roster"))[0]["context"]


def test_the_start_of_the_series_is_not_passed_off_as_a_gain(sam, bring, assistant):
    bring(sam, {f"{ago}.fit": fit_file(sam.at(ago, 9), watts=200) for ago in (60, 40, 20, 1)})
    ask = assistant(sam)

    month, week = (rows(ask.call("get_roster", days_back=days))[0].get("caveats") or "" for days in (28, 7))

    assert (f"fitness starts from zero on {sam.day(60)}" in month, "from zero" in week) == (True, False)


def test_best_efforts_say_where_old_files_are(sam, bring, assistant):
    bring(sam, {"run.gpx": gpx_file(START.replace(year=2019))})

    assert "the latest before is on 2019-03-04" in notes(assistant(sam).call("get_best_efforts"))


def test_a_late_workouts_effect_says_that_the_load_allowed_for_is_an_estimate(ring, bring, assistant):
    alex = ring()
    bring(alex, {f"{ago}.fit": fit_file(alex.at(ago, 20 if ago % 2 else 9), watts=200) for ago in range(1, 5)})

    answer = assistant(alex.sync()).text("analyze_effect", cause="late_workout")

    assert "only estimates: FTP 200 W" in answer
