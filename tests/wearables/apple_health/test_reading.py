"""What an export's records become."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from pytest import approx  # noqa: PT013

from tests.support.files import import_file
from wearables.models import Activity, Athlete
from wearables.providers.apple_health.normalize import routes
from wearables.providers.apple_health.normalize.writers import Writers
from wearables.simulator.apple_health import export
from wearables.simulator.apple_health.export import PHONE, Writer
from wearables.sync.derive import regroup_days

H, HRV = 3600, "HeartRateVariabilitySDNN"
RING, STRAVA = Writer("Oura"), Writer("Strava")
ON_A_WATCH = "name:Apple Watch, manufacturer:Apple Inc., model:Watch, hardware:Watch6,7, software:10.2>"


def test_a_night_is_its_own_devices_alone(phone):
    at, quantity, sleep = phone.at, phone.quantity, phone.sleep
    phone.bring(
        sleep("InBed", at(9, 22), 10 * H, PHONE),
        sleep("AsleepCore", at(9, 23), 4 * H),
        sleep("AsleepCore", at(9, 23), 4 * H),
        sleep("Awake", at(10, 3), H / 2),
        sleep("AsleepDeep", at(10, 3, 30), H),
        sleep("AsleepREM", at(10, 4, 30), 1.5 * H),
        sleep("AsleepUnspecified", at(9, 22, 30), 8 * H, Writer("Santé")),
        sleep("AsleepUnspecified", at(10, 14), H / 2),
        sleep("AsleepUnspecified", at(9, 21), 10 * H, RING),
        *(
            quantity(HRV, "ms", ms, when, 60)
            for ms, when in ((40, at(9, 23, 30)), (60, at(10, 5)), (20, at(10, 6, 30)))
        ),
        *(quantity("HeartRate", "count/min", bpm, at(10, hour)) for bpm, hour in ((50, 1), (54, 2), (90, 7))),
        *(quantity("HeartRate", "count/min", 41, at(10, hour), by=RING) for hour in (1, 2, 3)),
        quantity("RespiratoryRate", "count/min", 14, at(10, 2)),
        quantity("OxygenSaturation", "%", 0.96, at(10, 2)),
        quantity("OxygenSaturation", "%", 0.99, at(10, 15)),
        quantity("AppleSleepingWristTemperature", "degF", 95, at(9, 22), 8 * H),
    )

    values = phone.days()[10]
    own = {"total_h": 6.5, "light_h": 4, "deep_h": 1, "rem_h": 1.5, "awake_h": 0.5, "in_bed_h": 7, "naps_h": 0.5}
    own |= {"bedtime": 23 * 60, "wake_time": 6 * 60, "utc_offset_h": 1, "hrv_sdnn": 50, "daytime_sdnn": 20}
    own |= {"avg_hr": 52, "lowest_hr": 50, "avg_breath": 14, "spo2_avg": 96, "skin_temp_c": 35}
    assert {key: values[key] for key in own} == own
    assert (values["total_h@Oura"], values["lowest_hr@Oura"]) == (10, 41)
    assert not {"hrv_sdnn@Oura", "deep_h@Oura", "efficiency@Oura", "avg_hrv"} & set(values)


def test_nights_without_sleep_and_split_ones(phone):
    at, quantity, sleep = phone.at, phone.quantity, phone.sleep
    phone.bring(
        sleep("InBed", at(9, 23), 8 * H, PHONE),
        *(quantity(HRV, "ms", ms, at(10, hour), 60) for ms, hour in ((70, 3), (30, 9))),
        sleep("AsleepCore", at(11, 21), 2.5 * H),
        sleep("AsleepCore", at(12, 1), 5 * H),
        sleep("AsleepCore", at(12, 9), H),
        sleep("AsleepCore", at(14, 13), 2.5 * H),
    )

    days = phone.days()
    assert days[10] == {"in_bed_h": 8, "hrv_sdnn": 70, "daytime_sdnn": 30}
    assert [days[12][key] for key in ("total_h", "naps_h", "night_status", "bedtime")] == [7.5, 1, "split", 21 * 60]
    assert (11 in days, days[14]) == (False, {"naps_h": 2.5})


def test_totals_are_the_largest_devices_in_any_unit(phone):
    at, quantity = phone.at, phone.quantity
    twice = quantity("StepCount", "count", 3000, at(10, 9), 600)
    phone.bring(
        *(twice, twice, f"<Correlation>{quantity('StepCount', 'count', 5000, at(10, 12))}</Correlation>"),
        quantity("StepCount", "count", 1000, at(10, 23, 45), 1800),
        quantity("StepCount", "count", 2000, at(10, 9), 600, PHONE),
        quantity("StepCount", "count", 800, at(11, 9), 600, Writer("Pedometer++")),
        quantity("StepCount", "count", 9000, at(10, 0), 24 * H, Writer("Connect")),
        quantity("ActiveEnergyBurned", "kJ", 418.4, at(10, 9), 600),
        quantity("BasalEnergyBurned", "Cal", 1500, at(10, 1), 20 * H),
        quantity("RestingHeartRate", "count/min", 48, at(9, 23, 58), 23 * H),
        quantity("BodyMass", "lb", 150, at(10, 7), by=Writer("Withings")),
        quantity("BodyMass", "kg", 99, at(11, 7), by=RING),
        quantity("VO2Max", "mL/min·kg", 51.5, at(11, 10)),
    )

    own = {"steps": 3500, "active_kcal": 100, "total_kcal": 1600, "resting_hr": 48, "weight_kg": 68.039}
    assert phone.days() == {
        10: approx(own | {"steps@Garmin Connect": 9000}, abs=0.05),
        11: {"steps": 800, "vo2_max": 51.5, "weight_kg@Oura": 99},
    }


def test_days_follow_a_named_zone_or_else_the_athletes(phone):
    tokyo = ZoneInfo("Asia/Tokyo")
    phone.bring(
        phone.quantity("StepCount", "count", 100, phone.at(10, 23, 30), 60),
        phone.sleep("AsleepCore", phone.at(9, 23), 8 * H),
        phone.sleep("AsleepCore", phone.at(19, 23, zone=tokyo), 8 * H, zone=tokyo.key),
        phone.sleep("AsleepCore", datetime(2025, 3, 29, 22, tzinfo=UTC), 8 * H),
    )

    def seen():
        days = phone.days()
        return [(day, days[day].get("steps"), days[day].get("wake_time")) for day in sorted(days)]

    assert seen() == [(10, 100, 7 * 60), (20, None, 7 * 60), (30, None, 8 * 60)]
    Athlete.objects.update(timezone="Asia/Kathmandu")
    regroup_days(Athlete.objects.get())
    assert seen() == [(10, None, 11 * 60 + 45), (11, 100, None), (20, None, 7 * 60), (30, None, 11 * 60 + 45)]


@pytest.mark.parametrize(
    ("name", "version", "device", "guest"),
    [
        ("Uhr von Jürgen", "10.2", ON_A_WATCH, ""),
        ("Moura’s Apple\xa0Watch", "", "", ""),
        ("健康", "17.2", "", ""),
        ("Apple Watch", "10.2", "name:HRM-Pro, manufacturer:Garmin", ""),
        ("Napper", "3.1", ON_A_WATCH, "Napper"),
        ("AutoSleep", "", ON_A_WATCH, "AutoSleep"),
        ("Oura", "10.2", ON_A_WATCH, "Oura"),
        ("ŌURA", "", "", "Oura"),
        ("Oura4", "", "", "Oura"),
        ("Ouraリング", "", "", "Oura"),
        ("Health Sync", "1", "name:Ring, manufacturer:Ouraring", "Oura"),
        ("Connect", "", "", "Garmin Connect"),
        ("Whoop", "", "", "WHOOP"),
    ],
)
def test_who_wrote_it(name, version, device, guest):
    writers = Writers()
    number = writers.number(name, version, device, "heartrate")
    writers.settle()

    assert writers.guest(number) == guest


def test_a_workout_has_its_own_pulse_and_route_and_counts_once(phone, direct, assistant):
    start = phone.at(10, 9)
    moments = {second: start + timedelta(seconds=second) for second in (*range(300), *range(900, 1200))}
    route = export.route((at, 10 + second / 40_000, -30, 5, 2.5) for second, at in moments.items())
    events = [
        f'<WorkoutEvent type="HKWorkoutEventType{kind}" date="{phone.stamp(start + timedelta(seconds=second))}"/>'
        for kind, second in (("Pause", 300), ("Resume", 900))
    ]
    children = (
        '<WorkoutStatistics type="x" startDate="2025" startDate="2025"/>',
        export.statistic("DistanceWalkingRunning", "mi", sum=1),
        f"<WorkoutActivity>{export.statistic('DistanceWalkingRunning', 'mi', sum=0.5)}</WorkoutActivity>",
        export.route_reference("route_1.gpx"),
    )
    phone.bring(
        *(phone.quantity("HeartRate", "count/min", 150, at) for second, at in moments.items() if second % 5 == 0),
        *(phone.quantity("HeartRate", "count/min", 99, at, by=RING) for second, at in moments.items() if second % 2),
        phone.workout("Running", start, 600, *events, *children, paused_s=600),
        phone.workout("Running", start, 660, by=STRAVA, paused_s=600),
        routes=[("route_1.gpx", route)],
    )

    ask = assistant(phone.person, allow=["location"])
    own = Activity.objects.get(device="")
    assert (own.start_local, own.moving_s, own.elapsed_s, own.avg_hr) == ("2025-01-10T09:00:00", 600, 1200, 150)
    assert (own.distance_m, Activity.objects.exclude(pk=own.pk).get().device) == (approx(1609.344), "Strava")
    (row,) = ask.call("list_activities", start_date="2025-01-10", end_date="2025-01-10")["rows"]
    assert own.remote_id in row
    assert ask.call("get_activity_streams", activity_id=own.remote_id, types="latlng")["rows"][0] == [0, 10, -30]
    assert routes.points_in(route.encode()) == routes.points_in(route.replace("><", ">\n<").encode()) != []
    assert routes.points_in(route[:5000].encode()) == []


def test_a_triathlon_gives_its_legs(phone):
    def leg(hour, *statistics):
        times = f'startDate="{phone.stamp(phone.at(10, hour))}" endDate="{phone.stamp(phone.at(10, hour, 50))}"'
        return f"<WorkoutActivity {times}>{''.join(statistics)}</WorkoutActivity>"

    swim, ride = export.statistic("DistanceSwimming", "yd", sum=1000), export.statistic("DistanceCycling", "km", sum=30)
    phone.bring(phone.workout("SwimBikeRun", phone.at(10, 9), 3 * H, leg(9, swim), leg(10), leg(11, ride), swim, ride))

    legs = list(Activity.objects.order_by("start_local").values_list("sport", "moving_s", "distance_m"))
    assert legs == [("Swim", 3000, 914.4), ("Transition", 3000, None), ("Ride", 3000, 30_000)]


def test_real_excerpts(phone, samples):
    (folder := phone.folder / "dogsheep" / "workout-routes").mkdir(parents=True)
    (folder.parent / "export.xml").write_bytes((samples / "dogsheep-export.xml").read_bytes())
    (folder / (route := "route_2019-06-11_3.00pm.gpx")).write_bytes((samples / route).read_bytes())

    assert "or is of another time" in import_file(phone.athlete, folder.parent, None)
    run = Activity.objects.get()
    assert (run.started_at, run.start_local) == (datetime(2016, 11, 14, 14, 25, 41, tzinfo=UTC), "2016-11-14T06:25:41")
    assert (run.sport, run.moving_s, run.distance_m / 1609.344) == (
        "Run",
        approx(311.6, abs=0.05),
        approx(0.4972, 1e-4),
    )
    for name in ("export6s3sample.xml", "export-2024.zip"):
        assert "Skipped" not in import_file(phone.athlete, samples / name, None)
    days = phone.days()
    assert (days["2014-09-13"], Activity.objects.count()) == ({"steps": 2517}, 2)
    assert days["2024-01-01"] == approx({"active_kcal": 0.12, "naps_h": 750 / H})
