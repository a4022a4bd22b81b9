import re
from datetime import timedelta, timezone

import pytest

from tests.support.mcp import column, notes, rows
from wearables.simulator.oura import records

pytestmark = pytest.mark.usefixtures("direct", "a_wednesday")


def names(result):
    return [row["name"] for row in rows(result)]


def test_activities_are_found_ranked_and_totalled(training, assistant):
    alex = training()
    alex.account.gear += [{"id": "g1", "name": "Red Racer"}, {"id": "g2", "name": "Blue Trainer"}]
    for days_ago, km, gear in ((200, 42, "g1"), (100, 30, "g2"), (9, 21, "g1"), (3, 10, "g1"), (1, 5, "g2")):
        run = {"distance": km * 1000, "icu_distance": km * 1000, "total_elevation_gain": km, "gear": {"id": gear}}
        alex.add_activity(days_ago, "Run", minutes=km * 6, load=km * 5, name=f"{km}k", race=km == 42, **run)
    alex.add_activity(4, minutes=200, name="Steady", decoupling=3.2, icu_rpe=4)
    alex.add_activity(5, "VirtualRide", minutes=190, load=None, name="Fading", decoupling=8.4, icu_rpe=8)
    alex.add_activity(1, hour=18, load=30, name="Grim", decoupling=1.0, icu_rpe=9, feel=5)
    alex.add_activity(6, stub=True)
    ask = assistant(alex.sync())

    def listed(**arguments):
        return ask.call("list_activities", **arguments)

    longest = listed(sport_type="Run", sort="-distance", limit=2, start_date="ever", columns=["name", "weekday"])
    assert (longest["rows"], longest["matched"]) == ([["42k", "sat"], ["30k", "mon"]], 5)
    assert longest["totals"] == {"activities": 5, "moving_h": 10.8, "distance_km": 108, "climb_m": 108, "load": 540}
    assert "Only 30 days were searched" in notes(listed(sort="-distance_km"))
    assert "were searched" not in notes(longest) + notes(listed(sort="load", days_back=30)) + notes(listed())

    steady = listed(activity_type="Ride", where="moving_h>3 and decoupling<5")
    assert [(row["name"], row["decoupling_pct"]) for row in rows(steady)] == [("Steady", 3.2)]
    assert names(listed(where="race=true", start_date="ever")) == ["42k"]
    assert names(listed(where="feel=poor|weak")) == ["Grim"]
    hard = listed(where="rpe>=8 and tss<50")
    assert (names(hard), "have no rpe_1_to_10 or load, and cannot match" in notes(hard)) == (["Grim"], True)
    assert listed(where='gear="red racer"', start_date="this year")["totals"]["distance_km"] == 73
    shoes = listed(where="gear~r", start_date="this year")["totals"]["distance_km_by_gear"]
    assert shoes == {"Red Racer": 73, "Blue Trainer": 35}
    assert (
        "totals lack all figures of 1 activity (withheld) but for any withheld_load, and the load of 1 activity"
        in notes(listed())
    )
    assert "takes VirtualRide for another type" in notes(listed(where="type=ride"))

    assert "None has load>900: it runs from 25 to 105" in notes(listed(where="load>900"))
    assert f"the latest before is on {alex.day(100)}" in notes(listed(start_date="-60d", end_date="-50d"))
    assert "Did you mean decoupling_pct" in ask.error("list_activities", columns="decuopling_pct")
    assert "like load>10" in ask.error("list_activities", where="load>lots", start_date="-60d", end_date="-50d")

    monthly = ask.call("get_metrics", metrics="distance", sport_type="Run", bucket="month", start_date="ever")
    assert [row["distance_km"] for row in rows(monthly)] == [42, 0, 0, 30, 0, 0, 36]
    biggest = ask.call("get_metrics", sort="-distance_km", sport_type="Run", bucket="month", days_back=150, limit=2)
    assert column(biggest, "distance_km") == {"2026-07": 36, "2026-04": 30}

    yesterday = ask.call("get_activity", activity_id="yesterday")
    assert (yesterday["name"], "one of 2 activities on 2026-07-28" in notes(yesterday)) == ("Grim", True)
    assert ask.call("get_activity", activity_id="Saturday")["name"] == "Steady"
    assert "the latest before is on 2026-07-28" in ask.error("get_activity", activity_id="today")


def test_every_figure_of_an_activity_is_a_column_with_the_same_value(ring, training, assistant):
    nights = ring()
    nights.add_night(2, 5.5)
    nights.add_night(1, 8)
    alex = training(nights.sync())
    event = alex.add_event(2)
    measured = {"decoupling": 2.5, "icu_rpe": 6, "feel": 2, "race": True, "description": "Windy", "compliance": 90}
    ride = alex.add_activity(2, paired_event_id=event["id"], icu_hr_zone_times=[600, 3000], **measured)
    alex.add_activity(1, "Run")
    ask = assistant(alex.sync())

    whole = ask.call("get_activity", activity_id=ride["id"])
    figures = {key: value for key, value in whole.items() if key not in ("athlete", "source", "synced_at", "notes")}
    where = "night_before.sleep<6 and plan.load=100 and hr_z2_min=50"

    assert {"plan", "minutes_in_zones", "night_after", "feel"} < set(figures)
    assert rows(ask.call("list_activities", columns=list(figures), where=where)) == [figures]


def test_days_are_filtered_ranked_and_set_beside_the_others(ring, training, assistant):
    alex = ring()
    # Sundays are 3, 10, 17 and 24 days ago.
    short = {3: 5.0, 10: 6.0, 17: 6.5, 24: 6.5, 8: 4.0}
    for days_ago in range(1, 28):
        if days_ago not in (13, 14):
            alex.add_night(days_ago, short.get(days_ago, 8))
    alex.add("sleep", records.sleep(alex.day(0), alex.at(0, 0, 15), 8 * 3600))
    for days_ago in (13, 14):
        abroad = alex.at(days_ago + 1, 22).replace(tzinfo=timezone(timedelta(hours=-5)))
        alex.add("sleep", records.sleep(alex.day(days_ago), abroad, 7 * 3600))
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(40, 9), "tag_generic_travel"))
    for days_ago in (4, 9, 11):
        alex.add("enhanced_tag", records.enhanced_tag(alex.at(days_ago, 20), "tag_generic_alcohol"))
    rides = training(alex.sync())
    rides.add_activity(9, load=150)
    ask = assistant(rides.sync())

    def nights(**arguments):
        return ask.call("get_metrics", **{"metrics": "sleep_duration", "days_back": 28} | arguments)

    worst = nights(sort="sleep", limit=2)
    assert (worst["rows"], worst["matched"]) == ([["2026-07-21", 4], ["2026-07-26", 5]], 28)
    assert worst["stats"]["total_h"]["n"] == 28
    assert list(column(nights(limit=2), "total_h")) == ["2026-07-28", "2026-07-29"]

    by_weekday = nights(bucket="weekday")
    assert column(by_weekday, "total_h") == {"mon": 8, "tue": 7, "wed": 7.75, "thu": 7.75, "fri": 8, "sat": 8, "sun": 6}
    assert "sun is Saturday night" in notes(by_weekday)
    assert (year := nights(bucket="year"))["rows"] == [["2026", 28, 7.5]]
    assert year["partial"] == ["2026"]
    assert nights(where="weekday=sun")["other_days"]["stats"]["total_h"]["matched_minus_these"] == -1.75

    drinking = nights(where="tag=Alcohol and weekday=sat|sun")
    assert drinking["rows"] == [["2026-07-19", 6], ["2026-07-26", 5]]
    assert drinking["stats"] == {"total_h": {"n": 2, "mean": 5.5, "min": 5, "max": 6}}
    assert drinking["other_days"] == {
        "which": "weekday=sat|sun and not (tag=Alcohol)",
        "days": 6,
        "stats": {"total_h": {"n": 6, "mean": 7.5, "matched_minus_these": -2}},
    }
    assert nights(where="tag!=alcohol")["matched"] == 25
    assert list(column(nights(metrics="load", where="tag=alcohol and load>0"), "load")) == ["2026-07-20"]
    assert "the commonest are 'alcohol', 'travel'" in notes(nights(where="tag=wine"))

    assert nights(where="bedtime>23:30")["rows"] == [["2026-07-29", 8]]
    assert nights(where="away=true")["rows"] == [["2026-07-15", 7], ["2026-07-16", 7]]
    assert nights(where="prev_load>100")["rows"] == [["2026-07-21", 4]]
    assert "for the night that follows use prev_load" in notes(nights(where="load>100"))
    assert "trend_per_week" not in nights(where="total_h>6")["stats"]["total_h"]
    assert "None has total_h>9: it runs from 4 to 8" in notes(nights(where="total_h>9"))
    assert "the first is on 2026-07-02" in notes(nights(end_date="-60d"))
    assert "like weekday=sat|sun" in ask.error("get_metrics", metrics="total_h", where="wekday=sun")
    assert "No gear is stored" in notes(ask.call("get_gear"))
    assert "No tag, session or rest mode" in notes(ask.call("get_tags", days_back=2))


def test_a_withheld_value_neither_matches_nor_sorts_nor_shows_in_an_error(ring, training, assistant):
    """Two athletes differ only in what is withheld, so every answer about them must be the same."""
    people = []
    for name, hrv, phase, title in (("ann", 31, "PERIOD", "Menstrual cramps"), ("bea", 87, "LUTEAL", "Luteal phase")):
        hidden = ring(name, shared=False)
        hidden.add_night(1, hrv / 10, average_hrv=hrv)
        hidden.add_night(2, 6, average_hrv=50)
        hidden.add(
            "enhanced_tag", records.enhanced_tag(hidden.at(2, 20), f"tag_generic_{'alcohol' if hrv < 50 else 'sauna'}")
        )
        person = training(hidden.sync())
        person.account.profile["oura_wellness_keys"] = ["hrv"]
        person.set_wellness(1, hrv=hrv, weight=60, menstrualPhase=phase, comments=title)
        person.set_wellness(2, hrv=50, weight=61)
        person.add_activity(1, name=title, description=title, start_latlng=[hrv, hrv])
        person.add_activity(2, name="Morning ride", description="Fine")
        people.append(person.sync())
    ask = assistant(*people)
    on_days = (
        "hrv<40",
        "prev_hrv<40",
        "hrv_7d>0",
        "total_h<5",
        "tag=alcohol",
        "menstrual_phase=period",
        "comment~cramps",
    )
    on_activities = ("name~cramps", "name~cycle", "description~cramps", "night_before.hrv<40", "start_latlng>0")
    questions = [
        *(("get_metrics", {"metrics": "weight", "where": where}) for where in on_days),
        *(("get_metrics", {"metrics": "weight", "sort": key}) for key in ("hrv", "total_h", "menstrual_phase")),
        *(("list_activities", {"where": where, "columns": "day"}) for where in on_activities),
        *(("list_activities", {"sort": key, "columns": "day"}) for key in ("name", "night_before.total_h")),
    ]

    for tool, arguments in questions:
        ann, bea = (ask.result(tool, athlete=name, **arguments)["content"][0]["text"] for name in ("ann", "bea"))
        assert re.sub(r"\bann\b", "bea", without_clock(ann)) == without_clock(bea), arguments
        assert "where" not in arguments or '"rows":[[' not in ann, arguments
    for key in ("name", "-name"):
        assert names(ask.call("list_activities", athlete="ann", sort=key))[0] == "Morning ride"


def without_clock(text):
    return re.sub(r'"synced_at":"[^"]*"', "", text)


def test_a_tag_about_the_cycle_matches_only_where_that_is_granted(ring, assistant):
    alex = ring()
    alex.add_night(1)
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(5, 20), "tag_generic_alcohol"))
    alex.add("enhanced_tag", records.enhanced_tag(alex.at(2, 20), "tag_generic_period"))
    alex.sync()

    def tagged(name, **grant):
        return assistant(alex, **grant).text("get_metrics", metrics="total_h", where=f"tag={name}")

    assert '"matched":1' in tagged("period", allow=["cycle"])
    assert tagged("period") == tagged("unused").replace("unused", "period")
