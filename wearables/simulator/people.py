"""The synthetic athletes, and the effects planted in their data."""

from dataclasses import dataclass, replace

# Effects on the following night's ln(HRV), the same for everyone who has the cause.
ALCOHOL_EFFECT = -0.22
LATE_WORKOUT_EFFECT = -0.15
LOAD_EFFECT_PER_100 = -0.10
ILLNESS_EFFECT = -0.50
HABIT_EXTRA_SLEEP_H = 1.0
CYCLE_DAYS = 28
# In every session with repeats, the last falls this share of threshold short of its target.
LAST_REPEAT_FADE = 0.10
YEARLY_GAIN = 0.08
TRIP_SLEEP_H = -1.3
PULSE_STEP = 5
# Someone who builds their running adds this share every week for BUILD_DAYS, up to BUILD_PEAK of the usual.
BUILD_PER_WEEK, BUILD_DAYS, BUILD_PEAK = 0.12, 91, 1.3
# A round of tests takes the place of two sessions with repeats, and has the same load.
LAST_TESTS_DAYS_AGO, TESTS_EVERY_DAYS = 30, 84
ALL_OUT: dict[str, dict[str, tuple[float, ...]]] = {
    "Ride": {"Short test": (120, 180, 300), "Long test": (600, 720, 1200)},
    "Run": {"Short test": (800, 1000, 1609.34), "Long test": (3000, 5000)},
}
"""Seconds of a ride, and metres of a run."""
LITTLE_LOAD = 45


@dataclass(frozen=True)
class Limits:
    """Critical power in watts and W' in joules, or critical speed in metres a second and D' in metres."""

    critical: float
    reserve: float


@dataclass(frozen=True)
class Workout:
    sport: str
    name: str
    minutes: int
    intensity: float
    """As a share of threshold."""
    repeats: int = 0
    race_m: float | None = None
    limits: Limits | None = None
    """Of a test: what its all-out efforts reach."""

    @property
    def load(self) -> int:
        return round(self.intensity**2 * self.minutes / 60 * 100)


Week = tuple[Workout | None, ...]

CYCLING: Week = (
    None,
    Workout("Ride", "Threshold 4x8", 75, 0.86, repeats=4),
    Workout("Ride", "Endurance", 90, 0.66),
    Workout("WeightTraining", "Gym", 45, 0.55),
    None,
    Workout("Ride", "Long ride", 180, 0.70),
    Workout("Ride", "Recovery spin", 60, 0.55),
)
RUNNING: Week = (
    None,
    Workout("Run", "Threshold 4x8", 65, 0.88, repeats=4),
    Workout("Run", "Easy run", 45, 0.74),
    Workout("Run", "Steady run", 55, 0.80),
    None,
    Workout("Run", "Easy run", 40, 0.72),
    Workout("Run", "Long run", 110, 0.77),
)
TRIATHLON: Week = (
    Workout("Swim", "Technique swim", 50, 0.78),
    CYCLING[1],
    RUNNING[2],
    Workout("Swim", "Endurance swim", 60, 0.82),
    None,
    CYCLING[5],
    RUNNING[6],
)

TEN_K = Workout("Run", "Synthetic 10K", 47, 0.99, race_m=10_000)
HALF_MARATHON = Workout("Run", "Synthetic Half Marathon", 104, 0.95, race_m=21_097.5)
GRAN_FONDO = Workout("Ride", "Synthetic Gran Fondo", 250, 0.76, race_m=135_000)
HALF_TRIATHLON = Workout("Ride", "Synthetic Half Triathlon", 281, 0.80, race_m=113_000)


@dataclass(frozen=True)
class Race:
    days_ago: int
    """It was on the Sunday of that day, or the one before."""
    workout: Workout
    category: str = "RACE_A"


@dataclass(frozen=True)
class Trip:
    days_ago: int
    """Of the arrival. Each night away is TRIP_SLEEP_H shorter."""
    nights: int
    zone: str


@dataclass(frozen=True)
class Person:
    name: str
    zone: str
    week: Week
    hrv: float
    lowest_hr: float
    sleep_h: float
    bedtime_h: float = 23.0
    drinks: bool = False
    trains_late: bool = False
    has_cycle: bool = False
    habit_days_ago: int | None = None
    """Since then, an earlier bedtime gives HABIT_EXTRA_SLEEP_H more sleep."""
    hrv_rise_in_90_days: float = 0.0
    """On ln(HRV), over the last 90 days."""
    ill_nights: int = 0
    unworn_nights: int = 0
    """Both count back from last night."""
    skips_last_week: bool = False
    has_ring: bool = True
    uses_strava: bool = False
    races_in_days: int | None = None
    next_race: Workout = HALF_TRIATHLON
    races: tuple[Race, ...] = ()
    trip: Trip | None = None
    builds_running: bool = False
    limits: Limits | None = None
    """At the latest tests. Without them, the athlete never goes all out."""
    heavy_days_ago: tuple[int, ...] = ()
    """The last session of under LITTLE_LOAD up to each of these felt very hard."""
    pulse_fell_days_ago: int | None = None
    """Until then, the lowest pulse was PULSE_STEP higher."""
    hrv_a_year_ago: float = 0.0
    """On ln(HRV), in every night more than 366 days ago."""
    earlier_days: int = 0
    """What the demo has beyond a year."""


PEOPLE = (
    Person(
        *("alex", "Europe/Berlin", CYCLING, 58, 48, 6.7, 23.5),
        drinks=True,
        trains_late=True,
        habit_days_ago=35,
        races=(Race(450, GRAN_FONDO),),
        limits=Limits(critical=300, reserve=20_000),
        heavy_days_ago=(16, 52, 130),
        earlier_days=365,
    ),
    Person(
        *("bea", "America/Los_Angeles", RUNNING, 72, 46, 7.6, 22.4),
        has_cycle=True,
        races_in_days=12,
        next_race=HALF_MARATHON,
        races=(Race(100, TEN_K, "RACE_B"), Race(230, HALF_MARATHON), Race(590, replace(HALF_MARATHON, minutes=112))),
        trip=Trip(days_ago=80, nights=9, zone="Europe/Lisbon"),
        limits=Limits(critical=3.75, reserve=200),
        heavy_days_ago=(9, 24, 60),
        earlier_days=365,
        hrv_a_year_ago=-0.2,
    ),
    Person(
        *("cam", "Pacific/Auckland", TRIATHLON, 60, 44, 7.4, 22.0),
        hrv_rise_in_90_days=0.5,
        races_in_days=21,
        races=(Race(98, TEN_K, "RACE_B"),),
        builds_running=True,
    ),
    Person("dev", "Asia/Kolkata", RUNNING, 44, 54, 6.9, 23.6, skips_last_week=True, has_ring=False),
    Person("eli", "Europe/Istanbul", CYCLING, 39, 56, 6.6, 24.6, unworn_nights=5, uses_strava=True),
    Person("fay", "America/Sao_Paulo", CYCLING, 65, 50, 7.3, ill_nights=3, pulse_fell_days_ago=150),
)
ON_FILES_ALONE = Person("gus", "Europe/Madrid", TRIATHLON, 55, 47, 7.2, has_ring=False)
"""The demo imports what their device wrote. They have no account anywhere."""
ON_GARMIN = Person("hal", "America/Denver", RUNNING, 62, 45, 7.3, 22.6, drinks=True, has_ring=False)
ON_APPLE_WATCH = Person("ivy", "Australia/Sydney", RUNNING, 51, 52, 7.5, 22.8, has_ring=False)
ON_WHOOP = Person("jay", "Europe/London", CYCLING, 68, 49, 7.0, 23.2, drinks=True, has_ring=False)
WITHOUT_INTERVALS = (ON_FILES_ALONE, ON_GARMIN, ON_APPLE_WATCH, ON_WHOOP)
# Few and sparse, so that their recordings are read within seconds.
DAYS_WITHOUT_INTERVALS, STEP_S = 98, 15
