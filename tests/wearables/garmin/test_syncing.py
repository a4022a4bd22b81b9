import time
import zipfile

import pytest

from tests.support.garmin import steady_file
from tests.support.mcp import column, notes, rows
from tests.support.stored import snapshot
from wearables.models import Activity
from wearables.providers.garmin import account
from wearables.simulator.garmin import api, records
from wearables.simulator.wire import Reply
from wearables.storage import crypto


def test_nights_days_and_files_reach_an_assistant_and_are_fetched_once(watch, assistant, asked):
    alex = watch(zone="Europe/Berlin")
    for days_ago in (1, 2, 40):
        alex.add_night(days_ago, hours=7.5, hrv=61)
    alex.account.weight.append(records.weight(alex.day(2), 71.4))
    alex.account.zones.append(records.zones(150, 185))
    ride = alex.add_activity(1, activityName="Hills", eventType={"typeKey": "race"})
    alex.sync()
    client, day = assistant(alex), str(alex.day(2))

    keys = ["total_h", "avg_hrv", "resting_hr", "steps", "garmin_stress", "body_battery_max", "spo2_avg", "weight_kg"]
    (row,) = rows(client.call("get_metrics", metrics=keys, start_date=day, end_date=day))
    assert [row[key] for key in keys] == [7.5, 61, 48, 9000, 28, 85, 96, 71.4]
    for days_ago in (2, 40, 40):
        night = client.call("get_night", date=str(alex.day(days_ago)))
        assert (night["bedtime"], column(night["curves"], "rmssd_ms")) == ("23:00", {"23:00": 51, "23:15": 71})
    detail = client.call("get_activity", activity_id="latest")
    # Ten minutes at the threshold heart rate of Garmin's zones are a sixth of an hour's 100.
    assert (detail["name"], detail["load"], detail["avg_watts"], detail["race"]) == ("Hills", 17, 200, True)

    ride["activityName"] = "Hill repeats"
    alex.sync(full=True)
    assert Activity.objects.get().name == "Hill repeats"
    assert len(rows(client.call("get_activity_intervals", activity_id="g1000"))) == 2
    assert (len(asked("/download-service/")), len(asked("/hrv/2")), len(asked("/token"))) == (1, 3, 1)
    stored = " ".join(alex.connection.documents.values_list("body", flat=True))
    assert [each for each in ("Synthetic Owner", "pictures.invalid", "12.3456", "guid-alex") if each in stored] == []


def test_a_backlog_is_paced_and_the_recent_nights_come_first(watch, simulator, settings, clock, monkeypatch, asked):
    monkeypatch.setattr(time, "sleep", clock.shift)
    settings.GARMIN_REQUESTS_PER_MINUTE, simulator.garmin.limit = 60, api.REPORTED_LIMIT
    alex = watch()
    alex.add_night(1)
    for number in range(45):
        alex.add_activity(number * 4 // 3, hour=number % 3, minutes=1)
    alex.sync()

    paths = asked("")
    assert (simulator.garmin.refused, simulator.garmin.busiest_minute <= 61 < len(paths)) == (0, True)
    assert len(asked("/download-service/")) == alex.connection.details.filter(key__startswith="rec").count() == 45
    before_files = " ".join(paths[: paths.index(asked("/download-service/")[0])])
    assert all(each in before_files for each in ("dailySleep", "/hrv/daily/", "dailysummaries"))

    for hour in range(3, 19):
        alex.add_activity(hour % 6, hour=hour, minutes=1)
    alex.sync()
    assert len(asked("/download-service/")) == Activity.objects.count() == 61


def test_the_wait_in_the_body_of_a_429_is_kept_and_no_file_is_lost(watch, simulator, asked):
    alex = watch()
    for days_ago in (1, 2, 3):
        alex.add_activity(days_ago)
    simulator.fail("/download-service/", Reply(429, {"count": 101, "limit": 100, "retryInSeconds": 333}), after=2)
    alex.sync()

    assert 320 < alex.connection.paused_until.timestamp() - time.time() <= 333
    assert (Activity.objects.count(), asked("")[-3:]) == (2, asked("/download-service/"))


def test_an_activity_without_a_usable_file_is_listed_from_its_row(watch, assistant, asked):
    alex = watch()
    alex.add_activity(1, manualActivity=True)
    for days_ago in (2, 3, 4):
        alex.add_activity(days_ago)
    late = alex.account.files.pop(1001)
    alex.account.files[1002] = lambda: b"not a file"
    alex.account.activities[3]["duration"] = "long"
    alex.sync()
    client = assistant(alex)

    listed = client.call("list_activities")
    assert (list(column(listed, "distance_km").values()), "Unreadable" in notes(listed)) == ([2.4] * 3, True)
    for name, words in (("g1000", "by hand"), ("g1001", "not be downloaded"), ("g1002", "not be read")):
        assert words in notes(client.call("get_activity", activity_id=name))

    alex.account.files[1001] = late
    alex.sync()
    assert client.call("get_activity", activity_id="g1001")["avg_watts"] == 200
    assert [path[-4:] for path in asked("/download-service/")] == ["1001", "1002", "1001"]


def test_a_token_is_renewed_and_a_lapsed_key_loses_nothing(watch, simulator, assistant, asked):
    alex = watch()
    alex.add_night(1)
    alex.add_night(30)
    simulator.garmin.tokens.clear()
    alex.sync()
    (token,) = simulator.garmin.tokens
    assert crypto.unseal(alex.connection.credentials)["token"]["text"] == token
    before, client = snapshot(alex.connection), assistant(alex)

    alex.account.delete_key(new="GCDC_the-next-key")
    alex.sync()
    night = client.call("get_night", date=str(alex.day(30)))
    assert (night["total_h"], "Garmin needs a new key" in notes(night)) == (7, True)
    assert "Only alex may enter a key" in client.text("get_status")
    assert (alex.connection.state, len(asked("/token"))) == ("reconnect_needed", 3)

    account.connect(alex.athlete, alex.account.key)
    assert (alex.sync().connection.state, snapshot(alex.connection)) == ("connected", before)


@pytest.mark.parametrize("reply", [Reply(403, "<html>Blocked</html>"), Reply(404, {"error": "NOT_FOUND"})])
def test_a_firewall_or_a_wrong_address_is_no_lapsed_key(watch, simulator, reply):
    alex = watch()
    simulator.garmin.tokens.clear()
    simulator.fail("/token", reply)

    assert (alex.sync().connection.state, alex.connection.is_paused) == ("connected", True)


def test_no_data_in_any_shape_is_no_fault(watch, simulator):
    alex = watch()
    for shape in [*api.NO_DATA, None]:
        simulator.garmin.no_data, alex.account.has_watch = shape, bool(shape)
        connection = alex.sync().connection
        assert [(each.fault, each.unreadable) for each in connection.coverages.all()] == [("", [])] * 7
        assert (connection.fault, connection.days.count()) == ("", 0)


def test_a_refusal_is_not_taken_for_no_nights_where_there_are_some(watch, simulator):
    alex = watch()
    alex.add_night(1)
    simulator.fail("SummariesByDate", Reply(400, {}))

    assert "HTTP 400" in alex.sync().connection.coverages.get(collection="sleep").fault


def test_a_day_that_the_watch_uploaded_in_part_says_so(watch, assistant):
    alex = watch()
    alex.account.days.append(records.summary(alex.day(1), 2000, 48, hours=14))

    answer = assistant(alex.sync()).call("get_metrics", metrics=["steps"])
    assert f"{alex.day(1)} only until 14:00" in notes(answer)


def test_todays_zones_do_not_overrule_what_older_files_were_recorded_with(watch, assistant):
    alex = watch()
    alex.account.zones.append(records.zones(170, 195))
    alex.add_activity(20)
    alex.add_activity(1)
    alex.account.files[1000] = lambda: steady_file(alex.at(20, 9), settings={"threshold_hr": 150})

    recent, older = column(assistant(alex.sync()).call("list_activities", days_back=30), "load").values()
    # At 150 bpm against 170, from a rest of 50 and a most of 195: 100/120 * exp(1.92 * -20/145) of the older one.
    assert (older, recent) == (17, 11)


def test_the_command_connects_and_an_export_keeps_streams_and_curves(watch, cli, assistant, tmp_path, asked):
    alex = watch()
    alex.add_night(1)
    alex.add_activity(1)
    alex.sync()
    cli("exportdata", "--athlete", "alex", "--output", tmp_path / "alex.zip")
    with zipfile.ZipFile(tmp_path / "alex.zip") as archive:
        assert not any(b"GCDC_" in archive.read(name) for name in archive.namelist())
    alex.connection.delete()
    cli("importdata", tmp_path / "alex.zip", "--athlete", "alex")
    client = assistant(alex)

    assert len(rows(client.call("get_night", date=str(alex.day(1)))["curves"])) == 2
    assert "only its holder" in cli("connect", "garmin", "alex", input=f" {alex.account.key}\r\n")
    alex.sync()
    assert len(rows(client.call("get_activity_intervals", activity_id="g1000"))) == 2
    assert len(asked("/download-service/")) == 1
