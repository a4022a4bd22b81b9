"""What a device gives in place of a metric that it lacks. A stand-in is another measure, so it keeps its own name."""

from collections.abc import Sequence

from wearables.access import Authorised
from wearables.metrics import READINESS_SCORES, SLEEP_SCORES
from wearables.providers.registry import provider_of
from wearables.queries import roles

# For each device, the first group of which it has anything.
STAND_INS: dict[str, tuple[tuple[str, ...], ...]] = {
    "avg_hrv": (("hrv_sdnn",),),
    "hrv_7d": (("hrv_sdnn_7d",),),
    "lowest_hr": (("resting_hr",),),
    "mean_bpm": (("resting_hr",),),
    "sleep_score": (("garmin_sleep_score", "whoop_sleep_pct"), ("total_h",)),
    "readiness_score": (("whoop_recovery_pct", "body_battery_max"), ("hrv_sdnn", "resting_hr")),
    "activity_score": (("whoop_strain",), ("steps",)),
    "stress_high_min": (("garmin_stress", "body_battery_max", "body_battery_min"),),
}
_CONTRIBUTORS = {"sleep_score": SLEEP_SCORES, "readiness_score": READINESS_SCORES}
_MADE_OF = {"hrv_sdnn_7d": "hrv_sdnn"}


def _is_given(who: Authorised, key: str) -> bool:
    return any(provider_of(each).collection_of(key) for each in who.connections)


def _standing_for(who: Authorised, key: str, *, only_alike: bool = False) -> list[str]:
    found = []
    for provider in map(provider_of, roles.devices(who)):
        groups = STAND_INS.get(key, ())[: 1 if only_alike else None]
        given = ([each for each in group if provider.collection_of(_MADE_OF.get(each, each))] for group in groups)
        # A watch has a lowest heart rate only where it sampled through the night.
        if key == "lowest_hr" or not provider.collection_of(key):
            found += next(filter(None, given), [])
    return found


def as_measured(who: Authorised, keys: Sequence[str], *, only_alike: bool = False) -> list[str]:
    """A tool's usual metrics, as the athlete's devices measure them. With `only_alike`, no score gives way to hours."""
    found, implied = [], set[str]()
    for key in keys:
        others = _standing_for(who, key, only_alike=only_alike)
        if key == "lowest_hr" and not _is_given(who, key):
            others = ["resting_hr"]
        found += [key, *others]
        # Beside its like, a note that the metric itself is lacking would only mislead.
        is_replaced = key == "lowest_hr" or _standing_for(who, key, only_alike=True)
        unmissed = [*_CONTRIBUTORS.get(key, ()), *([key] if is_replaced else [])] if others else []
        implied.update(each for each in unmissed if not _is_given(who, each))
    return [key for key in dict.fromkeys(found) if key not in implied]


def with_all_alike(keys: Sequence[str]) -> list[str]:
    """Whatever `as_measured` can make of them with `only_alike`."""
    return list(dict.fromkeys([*keys, *(each for key in keys for each in STAND_INS.get(key, ((),))[0])]))


def hint(who: Authorised, lacking: Sequence[str], asked: Sequence[str]) -> str:
    """A sentence to append, where something that was not asked for comes close."""
    near = [each for key in lacking for each in _standing_for(who, key, only_alike=True) if each not in asked]
    return f" {who.athlete} has {', '.join(dict.fromkeys(near))} instead: another measure." if near else ""
