"""Files as people save them give what the clean file gives. Seeded property tests."""

import csv
import json
import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.files import csv_text, import_file, read_zip, write_zip
from tests.support.stored import whole_database
from wearables.basics import decoding
from wearables.basics.errors import UserError
from wearables.models import Activity, Connection, DailyMetrics, Document, Tag
from wearables.people.athletes import add_athlete
from wearables.simulator.oura import export, records
from wearables.simulator.oura.account import Account

ZONE = ZoneInfo("Europe/Berlin")
DAYS = [date(2024, 3, 11) + timedelta(days=n) for n in range(4)]
DAY_FORMATS = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%y", "%Y/%m/%d", "%d-%b-%y", "%B %d, %Y", "serial"]
COMMENT = 'tired; "very", =1+1 \t| é\nsecond line'


def evening(day):
    return datetime.combine(day - timedelta(days=1), time(23, 5), ZONE)


RECORDS = {
    "sleep": [
        records.sleep(
            day, evening(day), 27_000, average_breath=14.125, readiness={"temperature_deviation": -0.25, "score": 8}
        )
        for day in DAYS
    ],
    "daily_activity": [records.daily_activity(day, 12_345 + n) for n, day in enumerate(DAYS)],
    "workout": [records.workout(evening(day), 30, "run", distance=5123.5, calories=312.456) for day in DAYS],
    "enhanced_tag": [records.enhanced_tag(evening(day), None, custom_name="sauna", comment=COMMENT) for day in DAYS],
    "heartrate": [records.heartrate(datetime.combine(day, time(9), UTC), 61) for day in DAYS],
}


def stored(collection):
    if collection == "workout":
        return list(Activity.objects.order_by("day").values_list("start_local", "elapsed_s", "distance_m", "kcal"))
    if collection == "enhanced_tag":
        return list(Tag.objects.order_by("start_day").values_list("name", "comment", "start_day", "start_time"))
    keys = {"sleep": "total_h avg_breath temp_deviation_c bedtime utc_offset_h", "daily_activity": "steps"}
    days = DailyMetrics.objects.order_by("day")
    return [(row.day, *map(row.values.get, keys.get(collection, "mean_bpm").split())) for row in days]


EXPECTED = {
    "sleep": [(day, 7.5, 14.125, -0.25, 23 * 60 + 5, 1) for day in DAYS],
    "daily_activity": [(day, 12_345 + n) for n, day in enumerate(DAYS)],
    "workout": [(f"{day - timedelta(days=1)}T23:05:00", 1800, 5123.5, 312.456) for day in DAYS],
    "enhanced_tag": [
        ("sauna", 'tired; "very", =1+1 | é second line', evening(day).date(), f"{evening(day):%F}T23:05+01:00")
        for day in DAYS
    ],
    "heartrate": [(day, 61) for day in DAYS],
}


def respelled(cell, style):
    try:
        moment = datetime.fromisoformat(cell) if cell[4:5] == "-" else None
    except ValueError:
        moment = None
    if moment and (len(cell) == 10 or style["times_too"]):
        if style["days"] == "serial":
            return str(
                (moment.replace(tzinfo=None) - datetime.fromisoformat("1899-12-30")) / timedelta(days=1)
            ).removesuffix(".0")
        return moment.strftime(style["days"] + style["clock"] * (len(cell) > 10))
    if cell.replace(".", "", 1).isdecimal():
        grouping, mark = style["numbers"]
        return f"{json.loads(cell):_}".replace(".", mark).replace("_", grouping)
    return cell.upper() if cell == "False" else cell


styles = st.fixed_dictionaries(
    {
        "separator": st.sampled_from(";,\t|"),
        "encoding": st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]),
        "line_end": st.sampled_from(["\n", "\r\n", "\r"]),
        "above": st.sampled_from(["", "sep={}\n", "My Oura data\n\n", "Exported{}today\n"]),
        "case": st.sampled_from([str, str.upper, lambda name: name.replace("_", " ").title()]),
        "quoting": st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
        "numbers": st.sampled_from([("", "."), ("", ","), (",", "."), (".", ","), ("\u00a0", ",")]),
        "days": st.sampled_from(DAY_FORMATS),
        "times_too": st.booleans(),
        "clock": st.sampled_from([" %H:%M", " %I:%M:%S %p"]),
        "blank_rows": st.booleans(),
        "final_line_end": st.booleans(),
        "renamed": st.booleans(),
    }
)


@pytest.mark.parametrize("collection", RECORDS)
@settings(max_examples=30)
@given(style=styles, chance=st.randoms(use_true_random=False))
def test_any_way_of_saving_gives_the_same_values(transactional_db, tmp_path, collection, style, chance):
    Connection.objects.all().delete()
    athlete = add_athlete(f"alex {chance.random()} {len(list(tmp_path.iterdir()))}", timezone=ZONE.key)
    header, *body = export.table(collection, RECORDS[collection])
    table = [list(map(style["case"], header)), *([respelled(cell, style) for cell in row] for row in body)]
    order = sorted(range(len(header)), key=lambda _: chance.random())
    table = [[row[index] for index in order] for row in table]
    if style["blank_rows"]:
        table[2:2] = [[], [""] * len(header)]
    text = style["above"].format(style["separator"]) + csv_text(table, style["separator"], quoting=style["quoting"])
    path = tmp_path / athlete.name / ("data.csv" if style["renamed"] else export.file_name(collection))
    path.parent.mkdir()
    text = text if style["final_line_end"] else text[:-1]
    path.write_bytes(text.replace("\n", style["line_end"]).encode(style["encoding"]))

    assert "Skipped" not in import_file(athlete, path)
    assert stored(collection) == EXPECTED[collection]


@pytest.mark.parametrize("separator", ";,")
def test_json_without_quotes_and_rows_without_their_id(transactional_db, tmp_path, separator):
    header, *body = export.table("sleep", RECORDS["sleep"])
    body[1] = body[1][1:]
    (tmp_path / "sleepmodel.csv").write_text("".join(separator.join(row) + "\n" for row in (header, *body)))

    import_file(add_athlete("alex"), tmp_path / "sleepmodel.csv")

    assert stored("sleep") == EXPECTED["sleep"]


def test_a_folder_that_was_zipped_again_on_a_mac_or_left_unzipped(transactional_db, tmp_path):
    account = Account("ring")
    account.records["sleep"] = RECORDS["sleep"]
    files = read_zip(export.write_export(tmp_path / "export.zip", account))
    again = {f"My export/{name.title()}": content for name, content in files.items()} | {"My export/.DS_Store": b"\0\1"}
    again |= {f"__MACOSX/My export/App Data/._{name.rpartition('/')[2]}": b"\0\5\26\7" for name in files}
    folder = tmp_path / "unzipped"
    for name, content in again.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)

    for path in (write_zip(tmp_path / "again.zip", again), folder):
        Connection.objects.all().delete()
        assert "DS_Store" not in import_file(add_athlete(path.name), path)
        assert stored("sleep") == EXPECTED["sleep"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("dailyspo2.csv", "day;spo2_percentage\n03/04/2024;97\n04/04/2024;96\n", r"line 2.*day or the month first"),
        ("dailyspo2.csv", "day;spo2_percentage\n13/04/2024;97\n04/14/2024;96\n", r"day or the month first"),
        ("workout.csv", "day;activity;start_datetime;distance\n2024-03-04;run;2024-03-04T09:00Z;1,234\n", "thousands"),
        ("workout.csv", "day;activity;start_datetime;distance\n04.03.2024;run;04.03.2024 09:00;1.234\n", "thousands"),
        ("dailyspo2.csv", "day;spo2_percentage\n24/03/15;97\n", "day or the year first"),
        ("dailyspo2.csv", "day;spo2_percentage\n2062-03-15;97\n", "its day is in the future"),
        ("oura_trends.csv", "date,Sleep Score,Steps\n2024-03-04,80,1\n2024-03-04,50,1\n", "disagree about 2024-03-04"),
        ("dailyspo2.csv", "day;spo2_percentage;SpO2 Percentage\n2024-03-04;97;91\n", "two columns"),
        ("enhancedtag.csv", 'start_day;tag_type_code\n2024-03-04;"a\n2024-03-05;b\n', "quotation mark from line 2"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_cause(transactional_db, tmp_path, name, text, cause):
    alex = add_athlete("alex")
    (tmp_path / name).write_text(text)
    before = whole_database()

    with pytest.raises(UserError, match=cause):
        import_file(alex, tmp_path / name)
    assert whole_database() == before


@pytest.mark.parametrize("cell", ["-0,25", "\u22120.25", "(0.25)", "0.25-", "-０.２５", "\u00a0-0.25", "'-0.25"])
def test_a_negative_number_in_any_dress(transactional_db, tmp_path, cell):
    (tmp_path / "dailyreadiness.csv").write_text(f"day;score;temperature_deviation\n2024-03-11;80;{cell}\n")

    import_file(add_athlete("alex"), tmp_path / "dailyreadiness.csv")

    assert DailyMetrics.objects.get().values == {"readiness_score": 80, "temp_deviation_c": -0.25}


def test_a_last_row_that_is_cut_off_gives_no_number(transactional_db, tmp_path):
    text = csv_text(export.table("daily_activity", RECORDS["daily_activity"]))
    (tmp_path / "dailyactivity.csv").write_text(text[: text.rindex(";12348;") + 3])

    assert "line 5: cut off" in import_file(add_athlete("alex"), tmp_path / "dailyactivity.csv")
    assert stored("daily_activity") == EXPECTED["daily_activity"][:3]


@settings(max_examples=120)
@given(data=st.data(), collection=st.sampled_from(list(RECORDS)), zipped=st.booleans())
def test_a_damaged_file_is_read_or_refused_and_never_crashes(transactional_db, tmp_path, data, collection, zipped):
    athlete = add_athlete(f"alex {len(list(tmp_path.iterdir()))}")
    path, content = tmp_path / f"{athlete}.csv", csv_text(export.table(collection, RECORDS[collection])).encode()
    if zipped:
        content = write_zip(path, {export.file_name(collection): content}).read_bytes()
    for _ in range(data.draw(st.integers(1, 3))):
        at = data.draw(st.integers(0, len(content)))
        junk = data.draw(st.binary(max_size=3) | st.sampled_from([b'"', b";", b"\n", b"9" * 30, b"[", b"e999", b"\0"]))
        content = content[:at] + junk + content[at + data.draw(st.sampled_from([0, 1, len(junk), 40])) :]
    path.write_bytes(content)

    try:
        is_stored = "Stored" in import_file(athlete, path)
    except UserError:
        is_stored = False
    assert athlete.connections.exists() == is_stored


@pytest.mark.parametrize("days", [("24/03/15", "24/03/16"), ("15/03/24", "16/03/24"), ("03/15/24", "03/16/24")])
def test_two_digit_years_at_either_end(transactional_db, tmp_path, days):
    path = tmp_path / "Copy of dailyspo2 - Sheet1.csv"
    path.write_text("day;spo2_percentage\n" + "".join(f"{day};97\n" for day in days))
    (tmp_path / "notes.txt").write_text("")

    import_file(add_athlete("alex"), tmp_path)

    assert [str(row.day) for row in DailyMetrics.objects.order_by("day")] == ["2024-03-15", "2024-03-16"]


@pytest.mark.parametrize("name", ["Règles", "месячные", "生理"])
@pytest.mark.parametrize("flaw", [b"K\xe4se", b"\xc3"])
def test_one_stray_byte_opens_no_cycle_tag(ring, assistant, tmp_path, name, flaw):
    athlete = ring().athlete
    rows = f"start_day;tag_type_code;custom_name\n{athlete.today()};custom;{name}\n{athlete.today()};custom;sauna "
    (tmp_path / "enhancedtag.csv").write_bytes(rows.encode() + flaw + b"\n")

    import_file(athlete, tmp_path / "enhancedtag.csv")

    assert Tag.objects.count() == 2
    assert ["sauna" in str(row) for row in assistant(athlete).call("get_tags")["rows"]] == [True]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_character_across_the_end_of_the_sample(monkeypatch, encoding):
    text = "day;comment\n" + "2024-03-11;très fatigué 🙂\n" * 40
    for size in range(400, 520, 4):
        monkeypatch.setattr(decoding, "SAMPLE_BYTES", size)
        assert decoding.decode_file(text.encode(encoding)) == text


def test_a_zip_with_a_member_of_several_megabytes(transactional_db, tmp_path):
    chance, days = random.Random(1), [DAYS[0] + timedelta(days=n) for n in range(100)]
    rows = "".join(f"{day};80;0.1;{chance.randbytes(30_000).hex()}\n" for day in days)
    path = write_zip(
        tmp_path / "large.zip", {"dailyreadiness.csv": f"day;score;temperature_deviation;padding\n{rows}".encode()}
    )
    assert path.stat().st_size > 3_000_000

    import_file(add_athlete("alex"), path)

    assert DailyMetrics.objects.count() == 100


@pytest.mark.parametrize("source", ["awake", '"awake"'], ids=["plain", "quoted"])
def test_heart_rate_from_the_future_is_skipped_and_named(transactional_db, tmp_path, source):
    moments = [f"2024-03-04T09:0{n}:00Z" for n in range(9)] + ["2099-03-04T09:00:00Z"]
    (tmp_path / "heartrate.csv").write_text("timestamp;bpm;source\n" + "".join(f"{at};60;{source}\n" for at in moments))

    report = import_file(add_athlete("alex", timezone="UTC"), tmp_path / "heartrate.csv")

    assert ("line 11" in report, "future" in report) == (True, True)
    assert [str(day) for day in Document.objects.values_list("day", flat=True)] == ["2024-03-04"]


def test_a_long_comment_that_is_rightly_quoted_is_read(transactional_db, tmp_path):
    table = [["start_day", "tag_type_code", "comment"], ["2024-03-04", "tag_generic_alcohol", 'a "b";\n' * 30_000]]
    (tmp_path / "enhancedtag.csv").write_text(csv_text(table))

    assert "Stored 1 new" in import_file(add_athlete("alex"), tmp_path / "enhancedtag.csv")
    assert Document.objects.get().payload["comment"] == table[1][2].strip()
