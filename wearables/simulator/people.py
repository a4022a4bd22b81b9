"""The synthetic athletes, and the effects planted in their data."""

from dataclasses import dataclass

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


@dataclass(frozen=True)
class Workout:
    sport: str
    name: str
    minutes: int
    intensity: float
    """As a share of threshold."""
    repeats: int = 0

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


PEOPLE = (
    Person("alex", "Europe/Berlin", CYCLING, 58, 48, 6.7, 23.5, drinks=True, trains_late=True, habit_days_ago=35),
    Person("bea", "America/Los_Angeles", RUNNING, 72, 46, 7.6, 22.4, has_cycle=True),
    Person("cam", "Pacific/Auckland", TRIATHLON, 60, 44, 7.4, 22.0, hrv_rise_in_90_days=0.5, races_in_days=21),
    Person("dev", "Asia/Kolkata", RUNNING, 44, 54, 6.9, 23.6, skips_last_week=True, has_ring=False),
    Person("eli", "Europe/Istanbul", CYCLING, 39, 56, 6.6, 24.6, unworn_nights=5, uses_strava=True),
    Person("fay", "America/Sao_Paulo", CYCLING, 65, 50, 7.3, ill_nights=3),
)
