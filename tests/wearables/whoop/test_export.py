"""Rows written by hand in the export's layout, and the figures that they must give."""

import csv
import re
from datetime import date, datetime, timedelta

import pytest

from wearables.basics.errors import UserError
from wearables.models import Activity, Document, Tag
from wearables.providers.whoop.normalize import journal, workouts
from wearables.simulator.whoop.export import CYCLES, HEADERS, JOURNAL, SLEEPS, WORKOUTS

OPEN = "2026-05-12 01:20:03,,UTC-04:00"
CLOSED = "2026-05-10 22:48:33,2026-05-12 01:20:03,UTC-04:00"
SLEEPLESS = "2026-05-10 00:00:00,2026-05-11 02:48:33,UTCZ"
LAST_NIGHT = "2026-05-12 01:20:03,2026-05-12 08:20:54,81,17.5,390,420,150,120,120,30,613,127,93,83"
NIGHT = "2026-05-10 22:48:33,2026-05-11 06:48:56,72,15.6,450,480,240,90,120,30,596,119,94,75"
RUN = "2026-05-11 18:00:10,2026-05-11 19:00:10,60,Running,12.2,1625.0,180,150,5,15,45,30,5,true,10500.5,80.2,1.5"
ROWS = {
    CYCLES: [
        f"{OPEN},31,58,44,34.10,95.50,,,,,{LAST_NIGHT}",
        f"{CLOSED},77,51,68,33.42,,14.3,2950,180,71,{NIGHT}",
        f"{SLEEPLESS},,,,,,4.8,827,117,78,,,,,,,,,,,,,,",
    ],
    SLEEPS: [
        f"{OPEN},{LAST_NIGHT},false",
        f"{CLOSED},2026-05-11 14:00:00,2026-05-11 14:40:00,9,16.0,30,40,30,0,0,10,600,100,75,,true",
        f"{CLOSED},{NIGHT},false",
    ],
    WORKOUTS: [
        f"{CLOSED},2026-05-11 20:00:00,2026-05-11 20:20:00,20,Sauna,4.1,60.0,120,105,50,0,0,0,0,false,,,",
        f"{CLOSED},{RUN}",
    ],
    JOURNAL: [
        f'{OPEN},Have any alcoholic drinks?,true,"Two, with dinner"',
        f"{OPEN},Tracked your calories?,true,",
        f"{CLOSED},Have any alcoholic drinks?,false,",
        f"{CLOSED},Have any caffeine? ,false,Ran out",
    ],
}


def export(**changed):
    rows = ROWS | {name: changed[name[:4]] for name in ROWS if name[:4] in changed}
    return {name: "\n".join([HEADERS[name], *lines, ""]) for name, lines in rows.items()}


def only(name, files=None):
    return {name: (files or export())[name]}


def days(athlete):
    return {each.day.day: each.values for each in athlete.connections.get().days.all()}


def everything(athlete):
    activities = Activity.objects.order_by("start_local").values_list("start_local", "sport", "elapsed_s", "distance_m")
    return days(athlete), list(activities), sorted(Tag.objects.values_list("start_day", "kind", "name", "comment"))


def check(athlete, seconds="10"):
    found, activities, tags = everything(athlete)
    assert found[11] == {
        **{"total_h": 7.5, "in_bed_h": 8, "light_h": 4, "deep_h": 1.5, "rem_h": 2, "awake_h": 0.5, "naps_h": 0.5},
        **{"bedtime": 22 * 60 + 48, "wake_time": 6 * 60 + 48, "utc_offset_h": -4, "asleep_spans": "-72:408 840:880"},
        **{"avg_hrv": 68, "resting_hr": 51, "avg_breath": 15.6, "skin_temp_c": 33.42, "efficiency": 94},
        **{"whoop_recovery_pct": 77, "whoop_sleep_pct": 72, "whoop_strain": 14.3, "total_kcal": 2950},
    }
    assert found[10] == {"whoop_strain": 4.8, "total_kcal": 827}
    assert [found[12].get(key) for key in ("total_h", "naps_h", "spo2_avg", "whoop_strain")] == [6.5, 0, 95.5, None]
    assert activities == [(f"2026-05-11T18:00:{seconds}", "Run", 3600, 10500.5)]
    assert tags == [
        (date(2026, 5, 10), "answered_no", "alcohol", ""),
        (date(2026, 5, 10), "answered_no", "caffeine", ""),
        (date(2026, 5, 10), "tag", "note", "On caffeine: Ran out"),
        (date(2026, 5, 11), "session", "sauna", ""),
        (date(2026, 5, 11), "tag", "Tracked your calories", ""),
        (date(2026, 5, 11), "tag", "alcohol", "Two, with dinner"),
    ]


def test_the_export_gives_its_figures_and_again_adds_nothing(sam, bring):
    bring(sam, export())
    check(sam)
    assert "Stored 0 new" in bring(sam, export())


@pytest.mark.parametrize("order", [(CYCLES, SLEEPS, WORKOUTS, JOURNAL), (JOURNAL, WORKOUTS, SLEEPS, CYCLES)])
def test_its_files_come_one_by_one_in_any_order(sam, bring, order):
    for name in order:
        bring(sam, only(name))
    check(sam)


def test_naps_are_unknown_without_the_file_that_has_them(sam, bring):
    assert "did not have sleeps.csv (naps)" in bring(sam, only(CYCLES))
    assert ("naps_h" in days(sam)[11], days(sam)[11]["total_h"]) == (False, 7.5)


def as_a_german_spreadsheet(text):

    def cell(value):
        value = re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", {"true": "WAHR", "false": "FALSCH"}.get(value, value))
        return re.sub(r"^(\d{4})-(\d\d)-(\d\d) (\d\d:\d\d):\d\d$", r"\3.\2.\1 \4", value)

    return "".join(";".join(map(cell, row)) + "\r\n" for row in csv.reader(text.splitlines())).encode("utf-16")


def test_a_spreadsheets_copy_reads_the_same_and_duplicates_nothing(sam, bring):
    saved = {f"whoop {number}.csv": as_a_german_spreadsheet(text) for number, text in enumerate(export().values())}
    bring(sam, saved)
    check(sam, seconds="00")
    bring(sam, export())
    assert "Stored 0 new" in bring(sam, saved)
    check(sam)


OLDER = export(
    phys=[f"2026-05-10 22:48:33,,UTC-04:00,70,51,60,33.42,,,,,,{NIGHT}", ROWS[CYCLES][2]],
    slee=[f"2026-05-10 22:48:33,,UTC-04:00,{NIGHT},false"],
    work=[],
    jour=["2026-05-10 22:48:33,,UTC-04:00,Have any alcoholic drinks?,true,"],
)


@pytest.mark.parametrize("exports", [(OLDER, export()), (export(), OLDER)])
def test_the_newer_export_stands_whichever_came_first(sam, bring, exports):
    for files in exports:
        bring(sam, files)
    check(sam)


def test_a_newer_export_carries_edits_and_deletions_and_keeps_columns_that_it_lacks(sam, bring):
    def workout(start, end, name, cycle=CLOSED):
        return f"{cycle},2026-05-{start}:00,2026-05-{end}:00,30,{name},5,100,150,120,0,0,0,0,0,false,,,"

    first = f"{SLEEPLESS},2026-05-10 09:00:00,2026-05-10 09:30:00,30,Yoga,5,100,150,120,0,0,0,0,0,false,,,"
    guessed = [workout("11 20:00", "11 20:20", "Activity"), workout("11 08:00", "11 08:30", "Activity")]
    bring(sam, only(WORKOUTS, export(work=[*guessed, f"{CLOSED},{RUN}", first])))
    edited = [workout("11 20:00", "11 20:20", "Sauna"), workout("11 18:05", "11 19:00", "Running")]
    bring(sam, only(WORKOUTS, export(work=[workout("12 09:00", "12 09:30", "Spin", OPEN), *edited, first])))

    assert everything(sam)[1:] == (
        [
            ("2026-05-10T09:00:00", "Yoga", 1800, None),
            ("2026-05-11T18:05:00", "Run", 3300, 10500.5),
            ("2026-05-12T09:00:00", "Ride", 1800, None),
        ],
        [(date(2026, 5, 11), "session", "sauna", "")],
    )


def cycle(start, minutes, hrv=60, zone="UTC-04:00"):
    start = datetime.fromisoformat(start)
    sleep = f"{start},{start + timedelta(minutes=minutes)},80,15,{minutes},{minutes},{minutes},0,0,0,480,0,99,80"
    return f"{start},,{zone},50,50,{hrv},33,96,,,,,{sleep}"


def test_two_cycles_that_wake_on_one_date_are_one_night_only_if_they_are_close(sam, bring):
    rows = [cycle("2026-05-01 23:00", 180, 40), cycle("2026-05-02 04:00", 240, 70)]
    rows += [cycle("2026-05-03 00:00", 420, 55), cycle("2026-05-03 17:00", 180, 30)]
    bring(sam, only(CYCLES, export(phys=rows)))

    found = {day: [each.get(key) for key in ("total_h", "avg_hrv", "night_status")] for day, each in days(sam).items()}
    assert found == {2: [7, 70, "split"], 3: [7, 55, None]}


def test_times_are_by_the_clock_where_the_athlete_was(sam, bring):
    # New York's clocks went forward at 02:00 on 8 March, so 00:00 at -04:00 was still 23:00 there.
    rows = [cycle("2026-03-08 00:00", 420), cycle("2026-03-20 23:00", 420, zone="UTC+05:30")]
    bring(sam, only(CYCLES, export(phys=rows)))

    found = {day: [each[key] for key in ("bedtime", "wake_time", "utc_offset_h")] for day, each in days(sam).items()}
    assert found == {8: [23 * 60, 7 * 60, -4], 21: [23 * 60, 6 * 60, 5.5]}


def test_someone_elses_export_is_refused(sam, bring):
    def nights(clock):
        return only(CYCLES, export(phys=[cycle(f"2026-05-{day:02} {clock}", 420) for day in range(1, 9)]))

    bring(sam, nights("23:00"))
    before = everything(sam)
    with pytest.raises(UserError, match=r"On 8 days.*someone else's"):
        bring(sam, nights("22:10"))
    assert everything(sam) == before


def test_shares_may_carry_their_sign(sam, bring):
    bring(sam, only(CYCLES, export(phys=[ROWS[CYCLES][0].replace(",31,", ",31%,").replace("95.50", "95.5 %")])))
    assert (days(sam)[12]["whoop_recovery_pct"], days(sam)[12]["spo2_avg"]) == (31, 95.5)


def test_a_bad_row_is_named_and_costs_only_itself(sam, bring):
    rows = [ROWS[CYCLES][0].replace("UTC-04:00", "EDT"), ROWS[CYCLES][1].replace(",68,", ",high,"), ROWS[CYCLES][2]]
    report = bring(sam, only(CYCLES, export(phys=rows)))

    assert "line 2: no readable time zone" in report
    assert "line 3: hrv_ms could not be read" in report
    assert (set(days(sam)), days(sam)[11]["total_h"], "avg_hrv" in days(sam)[11]) == ({10, 11}, 7.5, False)


ROW = ROWS[CYCLES][1]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("physiologische_zyklen.csv", f"Startzeit des Zyklus,Endzeit des Zyklus\n{ROW}", "in German.*to English"),
        (CYCLES, f"Hora de inicio del ciclo,Hora de finalización del ciclo\n{ROW}", "in Spanish"),
        ("sommeil.csv", "Heure de début du cycle;Heure de fin du cycle\n".encode("cp1252"), "in French"),
        ("sonos.csv", f"Início,Fim\n{ROW}", "in Portuguese"),
        ("whoop.csv", f"周期開始,周期終了\n{ROW}", "another language.*to English"),
        (CYCLES, "", "is empty"),
        (CYCLES, HEADERS[CYCLES], "headings but no data"),
        (SLEEPS, export()[SLEEPS].replace("Cycle timezone", "Zone"), "no column Cycle timezone"),
        (SLEEPS, f"{HEADERS[SLEEPS]}\n2026-05-10,,UTCZ,2026-05-10,2026-05-11{',1' * 13}\n", "Most rows"),
        (JOURNAL, export()[JOURNAL].replace("true", "tak").replace("false", "nie"), "Most rows.*is_yes"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_reason(sam, bring, name, text, message):
    with pytest.raises(UserError, match=message):
        bring(sam, {name: text})
    assert not Document.objects.exists()


@pytest.mark.parametrize(
    ("question", "name", "about_cycle"),
    [
        ("Have any caffeine? ", "caffeine", False),
        ("Consumed caffeine?", "caffeine", False),
        ("Have any caffeine late in the day?", "Have any caffeine late in the day", False),
        ("Ate food close to bedtime?", "late meal", False),
        ("Feeling sick or ill?", "sick", False),
        ("Have an injury or wound", "injury", False),
        ("Take creatine?", "creatine", False),
        ("Viewed a screen device in bed?", "late screen time", False),
        ("Share your bed?", "shared bed", False),
        ("Menstruating?", "period", True),
        ("Pregnant?", "Pregnant", True),
        ("Experience menstrual cramps?", "Experience menstrual cramps", True),
        ("Nursing?", "Nursing", True),
        ("Take prenatal vitamins?", "Take prenatal vitamins", True),
    ],
)
def test_questions_get_their_names(question, name, about_cycle):
    answer = {"id": "1", "day": "2026-05-10", "cycle_start": "2026-05-10T23:00:00Z", "is_yes": True}
    row = journal.tag(answer | {"question": question})
    assert (row.name, row.about_cycle) == (name, about_cycle)


def test_only_training_is_training():
    others = ["Sauna", "Ice Bath", "Meditation", "Percussive Massage", "Air Compression", "Breathwork", "Cooking"]
    training = ["Running", "Activity", "Wrestling", "Strength Trainer", "Hot Yoga", "Australian Football", "Spin"]
    assert list(filter(workouts.is_training, others + training)) == training
