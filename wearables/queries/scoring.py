"""Gives a load to activities whose source has none. It is done when reading, so it follows thresholds and sharing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from wearables.access import Authorised
from wearables.analysis import loads, possible
from wearables.analysis.loads import ASSUMED_RESTING_HR, Score, Setting, Thresholds
from wearables.analysis.pace import clock
from wearables.analysis.sports import family
from wearables.basics.text import counted
from wearables.models import Activity
from wearables.queries import thresholds

BASES = {"power": "power", "hr": "heart rate", "pace": "pace"}
NAMES: dict[Setting, str] = {
    **{"ftp": "FTP", "threshold_speed": "threshold pace", "threshold_hr": "threshold heart rate"},
    **{"max_hr": "maximum heart rate", "resting_hr": "resting heart rate"},
}
WORKED_OUT = "Load is worked out here"
REMEDY = "They can be set on the athlete's page."
MOST_OF_THRESHOLD_SPEED = 1.6


def score(who: Authorised, activities: Iterable[Activity]) -> None:
    waiting = [each for each in activities if each.measured and not each.is_scored]
    history = thresholds.history(who, (each.day for each in waiting)) if waiting else None
    for activity in waiting:
        assert history is not None
        activity.is_scored = True
        scores = filter(None, _scores(history, activity))
        if found := next((each for each in scores if possible.load_is_possible(each.load, activity.duration_s)), None):
            activity.score, activity.load, activity.intensity_pct = found, round(found.load), 100 * found.intensity


def _scores(history: thresholds.History, activity: Activity) -> Iterator[Score | None]:
    """The best basis first."""
    if not activity.duration_s:
        return
    hours, measures, faulty = activity.duration_s / 3600, activity.measures, activity.impossible or ()
    place = activity.sport, activity.day, measures
    if measures.normalized_watts and "avg_watts" not in faulty and (ftp := history.one("ftp", *place)):
        yield loads.by_power(hours, measures.normalized_watts, ftp)
    pulses = measures.pulses or ([round(activity.avg_hr), 1] if activity.avg_hr else [])
    if pulses and "avg_bpm" not in faulty and "hr" not in measures.thin and (heart := history.of_the_heart(*place)):
        yield loads.by_pulse(hours, pulses, heart)
    is_paced = measures.level_mps and activity.speed_mps and family(activity.sport) in loads.SHORTEST_TEST_M
    if is_paced and measures.level_mps and (speed := history.one("threshold_speed", *place)):
        found = loads.by_pace(hours, measures.level_mps, activity.sport, speed)
        yield found if found.intensity < MOST_OF_THRESHOLD_SPEED else None


def basis_of(activity: Activity) -> str | None:
    found = activity.score
    return found and BASES[found.basis] + (", by an estimate" if found.is_estimated else "")


def written(setting: Setting, value: float, sport: str) -> str:
    if setting != "threshold_speed":
        return f"{value:.0f} {'W' if setting == 'ftp' else 'bpm'}"
    return f"{clock(100 / value)}/100m" if family(sport) == "swim" else f"{clock(1000 / value)}/km"


def estimates(used: Iterable[tuple[str, Thresholds]]) -> str:
    """Given each with its sport, such as "FTP 240 W to 262 W"."""
    values = defaultdict(set)
    for sport, each in used:
        for setting, threshold in each.items():
            if threshold.origin == "estimate":
                values[setting, family(sport) if setting == "threshold_speed" else ""].add(threshold.value)
    return ", ".join(
        f"{NAMES[setting]} {' to '.join(dict.fromkeys(written(setting, end(found), kin) for end in (min, max)))}"
        + (" (assumed)" if (setting, found) == ("resting_hr", {ASSUMED_RESTING_HR}) else "")
        for (setting, kin), found in values.items()
    )


def notes(activities: Sequence[Activity]) -> list[str]:
    """Where the loads among these come from."""
    scores = [(each.sport, each.score) for each in activities if each.score]
    counts = Counter(BASES[each.basis] for _, each in scores).most_common()
    found = []
    if counts:
        parts = [f"{basis} for {counted(count, 'activity', 'activities')}" for basis, count in counts]
        found.append(f"{WORKED_OUT}, from {counts[0][0] if len(activities) == 1 else ', '.join(parts)}.")
    used = [(sport, each.rests_on) for sport, each in scores] + [(each.sport, each.zoned_by) for each in activities]
    if guessed := estimates(used):
        found.append(f"Load or zones rest on thresholds that are only estimates: {guessed}. {REMEDY}")
    resting = [known["resting_hr"] for _, known in used if "resting_hr" in known]
    if measured := [each for each in resting if each.origin == "measured"]:
        ends = dict.fromkeys(f"{end(each.value for each in measured):.0f}" for end in (min, max))
        devices = ", ".join(dict.fromkeys(each.source for each in measured))
        found.append(f"Load takes the resting heart rate measured at the time by {devices}: {' to '.join(ends)} bpm.")
    for kind, noun in BASES.items():
        if thin := [each.remote_id for each in activities if each.measured and kind in each.measures.thin]:
            which = thin[0] if len(thin) == 1 else counted(len(thin), "activity", "activities")
            found.append(f"The {noun} of {which} was recorded for under half of the time, so no load rests on it.")
    if unscored := sum(bool(each.measured) and each.load is None for each in activities):
        which = "This activity has" if len(activities) == 1 else counted(unscored, "activity has", "activities have")
        found.append(
            f"{which} no load, which is not zero "
            "load: that needs power, heart rate or a run's or swim's pace, and a threshold that fits it."
        )
    return found
