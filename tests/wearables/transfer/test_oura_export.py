"""Oura's account export, beside what the API gives."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.everything import every_answer
from tests.support.files import import_file, write_csv
from tests.support.mcp import column, notes, rows
from tests.support.people import Ring
from tests.support.stored import whole_database
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.lifecycle import connections, erasing
from wearables.people.athletes import add_athlete
from wearables.simulator.oura import records
from wearables.simulator.oura.export import write_export
from wearables.simulator.people import PEOPLE

pytestmark = pytest.mark.usefixtures("direct")


def test_the_same_athlete_by_api_and_by_file_gives_the_same_answers(simulator, cli, assistant, tmp_path):
    # Until four in the morning, the API's yesterday is not over, and a file's is.
    person = replace(PEOPLE[0], zone=f"Etc/GMT{datetime.now(UTC).hour - 12:+}")
    synced = Ring.living(simulator, person, 70, "synced")
    synced.add("rest_mode_period", records.rest_mode_period(synced.at(5, 9), synced.at(3, 9), "tag_generic_flu"))
    synced.sync()
    imported = add_athlete("imported", timezone=person.zone)
    path = write_export(tmp_path / "export.zip", synced.account, Span(synced.day(72), synced.day(-1)))

    assert "add --share or --no-share" in cli.fails("importdata", path, "--athlete", "imported")
    done = cli.run("importdata", path, "--athlete", "imported", "--share", OURA_CLIENT_ID="", OURA_CLIENT_SECRET="")

    assert "Reading heartrate.csv..." in done.stderr
    assert f"Read sleepmodel.csv: {len(synced.account.records['sleep'])} rows" in done.stdout
    assert "Skipped unopened, since no tool needs them: account.csv, medication.csv, rawlocation.csv." in done.stdout
    ask = assistant(synced, imported, allow=["cycle"])
    by_api, by_file = (
        every_answer(ask, name, leave_out=("synced_at", "notes", "connections", "sources"))
        for name in ("synced", "imported")
    )
    assert by_file == by_api
    assert sum(answer != "error" for answer in by_file.values()) > 18
    assert len(by_file["get_sleep",]["rows"]) > 4
    stored = str(whole_database())
    assert not [secret for secret in ("12.3456789", "synthetic-medicine", "synthetic@example") if secret in stored]
    status = ask.call("get_status", athlete="imported")["athletes"][0]["connections"][0]
    assert (status["state"], status["coverage"]["last"]) == ("imported", str(synced.day(0)))


def test_imports_duplicate_nothing_and_outlive_syncs_and_a_cleared_cache(ring, cli, assistant, tmp_path):
    alex = ring()
    for days_ago in range(6):
        alex.add_night(days_ago, hours=6 + days_ago / 2)
        alex.add("workout", records.workout(alex.at(days_ago, 9), 30, "walking"))
        alex.add("enhanced_tag", records.enhanced_tag(alex.at(days_ago, 9), "tag_generic_coffee"))
    first, second = (write_export(tmp_path / f"{each}.zip", alex.account, id_prefix=each) for each in "ab")
    for collection in ("sleep", "workout", "enhanced_tag"):
        del alex.account.records[collection][3:]
    alex.sync()
    ask = assistant(alex)

    def assert_each_day_counts_once():
        expected = {str(alex.day(days_ago)): 6 + days_ago / 2 for days_ago in range(6)}
        assert column(ask.call("get_sleep"), "total_h") == expected
        assert [len(rows(ask.call(tool))) for tool in ("get_tags", "list_activities")] == [6, 6]
        assert len(ask.call("get_sleep", raw=True)["records"]) == 6

    assert "Stored 9 new or changed records. 9 more were here already." in import_file(alex.athlete, first)
    assert_each_day_counts_once()
    before = whole_database()
    assert "Stored 0 new" in import_file(alex.athlete, first)
    assert whole_database() == before
    import_file(alex.athlete, second)
    assert_each_day_counts_once()

    alex.account.records.clear()
    alex.sync(full=True).sync(full=True)
    assert not alex.connection.documents.filter(origin=0).exists()
    assert_each_day_counts_once()
    alex.add_night(0, hours=6)
    alex.sync()
    assert "Kept 18 that were imported" in cli("cache", "--clear")
    assert_each_day_counts_once()


def test_a_ring_that_is_connected_later_takes_over_and_its_edits_win(simulator, ring, assistant, tmp_path):
    alex = ring()
    night = alex.add_night(2, hours=7)
    erasing.erase_connection(alex.connection)
    import_file(alex.athlete, write_csv(tmp_path, "sleep", [night]), shared=False)
    ask = assistant(alex)
    assert "not shared" in ask.error("get_sleep")

    night["total_sleep_duration"] = 8 * 3600
    alex.authorize()
    alex.sync()

    assert column(ask.call("get_sleep"), "total_h") == {str(alex.day(2)): 8}


def test_answers_say_where_the_files_end_and_which_rows_were_skipped(transactional_db, assistant, tmp_path):
    alex = Ring(add_athlete("alex", timezone="UTC"), None)
    days = [records.daily_activity(alex.day(ago), steps) for ago, steps in ((6, 8000), (5, 1), (4, 6000), (3, 500))]
    days[1]["steps"] = "many"

    report = import_file(alex.athlete, write_csv(tmp_path, "daily_activity", days))

    assert "Skipped 1 row of dailyactivity.csv (line 3: bad steps)." in report
    result = assistant(alex).call("get_daily_activity", days_back=7)
    assert result["stats"]["steps"]["mean"] == 7000
    assert f"Not in the imported files, so no daily activity data for {alex.day(2)} to {alex.day(0)}." in notes(result)
    assert f"may be short or out of date on {alex.day(5)}" in notes(result)
    assert f"{alex.day(3)} is where the files end" in notes(result)


def test_an_unfinished_day_never_hides_a_whole_one(clock, ring, assistant, tmp_path):
    alex = ring()
    stopped = alex.day(0)
    alex.add("daily_activity", records.daily_activity(stopped, 2000))
    connections.disconnect(alex.sync().connection)
    clock.shift(timedelta(days=5))
    later = [records.daily_activity(stopped + timedelta(days=n), 9000 + n) for n in range(4)]

    import_file(alex.athlete, write_csv(tmp_path, "daily_activity", later))
    import_file(alex.athlete, write_csv(tmp_path, "daily_activity", [later[0], later[1] | {"steps": 300}]))

    assert list(column(assistant(alex).call("get_daily_activity"), "steps").values()) == [9000, 9001, 9002, 9003]


def test_someone_elses_nights_are_refused(ring, tmp_path):
    alex = ring()
    for days_ago in range(14):
        alex.add_night(days_ago)
    alex.sync()
    others = [records.sleep(alex.day(ago), alex.at(ago + 1, 22, 10), 25_000) for ago in range(30)]
    before = whole_database()

    with pytest.raises(UserError, match=r"14 of 14 nights.*someone else's"):
        import_file(alex.athlete, write_csv(tmp_path, "sleep", others))
    assert whole_database() == before


TRENDS = (
    "date,Sleep Score,Sleep Timin Score,Total Sleep Duration,Total Bedtime ,Sleep Timing,Bedtime Start,Bedtime End,"
    "Average HRV,Temperature Deviation (°C),Readiness Score,Steps,Activity Burn\r\n"
    "2021-03-03,80,91,27000,28800,14400,2021-03-02T23:00:00+02:00,2021-03-03T07:00:00+02:00,61,-0.2,77,9000,410\r\n"
    "2021-03-02,70,92,21600,25200,12600,2021-03-02T00:30:00+02:00,2021-03-02T07:30:00+02:00,48,0.1,66,4000,200\r\n"
    "2021-03-04,,,,,,,,,,,150,8\r\n"
)
TRENDS_2020 = (
    "date,Sleep Score,Sleep Timing Score,Total Sleep Time,Total Bedtime,Sleep Timing,Sleep Timing,Bedtime Start,"
    "Bedtime End,Average HRV,Temperature Deviation (°C),Readiness Score,Steps,Activity Burn,Daily Movement\r\n"
    "2021-03-01,70,92,21600,25200,12600,92,2021-03-02T00:30:00+02:00,2021-03-02T07:30:00+02:00,48,0.1,66,,,\r\n"
    "2021-03-02,80,91,27000,28800,14400,91,2021-03-02T23:00:00+02:00,2021-03-03T07:00:00+02:00,61,-0.2,77,4000,200,3\r\n"
    "2021-03-03,,,,,,,,,,,,9000,410,7000\r\n"
    "2021-03-04,,,,,,,,,,,,150,8,100"
)


@pytest.mark.parametrize("text", [TRENDS, TRENDS_2020], ids=["recent", "2020, dated by the evening"])
def test_both_generations_of_the_trends_file(transactional_db, assistant, tmp_path, text):
    alex = add_athlete("alex", timezone="Europe/Helsinki")
    (tmp_path / "oura_trends.csv").write_text(text)

    import_file(alex, tmp_path / "oura_trends.csv")

    metrics = "total_h,in_bed_h,avg_hrv,sleep_score,timing_score,readiness_score,temp_deviation_c,steps,naps_h"
    result = assistant(alex).call("get_metrics", metrics=metrics, start_date="2021-03-01", end_date="2021-03-03")
    expected = [["2021-03-02", 6, 7, 48, 70, 92, 66, 0.1, 4000], ["2021-03-03", 7.5, 8, 61, 80, 91, 77, -0.2, 9000]]
    assert [[cell for cell in row if cell is not None] for row in result["rows"]] == expected
