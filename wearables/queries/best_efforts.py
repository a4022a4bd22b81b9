"""Best efforts from every source: a source's own curves, bettered by the activities that it does not have."""

from collections import Counter
from dataclasses import replace
from typing import Any

from wearables.access import Authorised
from wearables.analysis.critical import Effort
from wearables.analysis.sports import family, is_kind_of
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.models import Activity, Connection
from wearables.providers.registry import provider_of, providers
from wearables.queries import activities, impossible, one_activity, remedies, roles
from wearables.queries.distinct import distinct_in
from wearables.queries.efforts import USUAL_SPORT, Basis, Best, Curve, Efforts, best_at, has_measure, sport_among

FIGURES = {"power": "avg_watts", "hr": "avg_bpm", "pace": "distance_km"}


def load(who: Authorised, kind: str | None, sport: str | None, span: Span) -> Efforts:
    keeper = next((each for each in who.connections if provider_of(each).curves), None)
    own = roles.scored_here(who)
    if not (keeper or own):
        able = [name for name, each in providers().items() if each.curves or each.is_scored_here]
        raise UserError(remedies.unavailable(who, *able))
    earlier = Span.ending(span.start - DAY, span.days)
    whole = Span(earlier.start, span.end)
    done = distinct_in(who, list(dict(activities.recorders(who))), whole) if own else []
    done = activities.only_recorded(done)
    if keeper and not any(each.measured for each in done):
        return _of_source(who, keeper, kind, sport, span)
    found = _of_activities(who, done, kind, sport, span, earlier)
    if not keeper or not any(_is_alike(each, found.sport) for each in done if not each.measured):
        return found
    try:
        theirs = _of_source(who, keeper, found.kind, found.sport, span)
    except UserError as error:
        done = activities.only_recorded(distinct_in(who, own, whole))
        found = _of_activities(who, done, found.kind, found.sport, span, earlier)
        found.provenance.notes.append(
            f"These bests lack what only {keeper.label} has. {'' if keeper.is_only_history else error}".strip()
        )
        return found
    found.provenance.notes += [note for note in theirs.provenance.notes if activities.STUB_REMEDY not in note]
    curves = (
        _bettered(found.kind, *pair)
        for pair in ((theirs.curve, found.curve), (theirs.earlier_curve, found.earlier_curve))
    )
    return replace(found, curve=next(curves), earlier_curve=next(curves))


def _of_source(who: Authorised, source: Connection, kind: str | None, sport: str | None, span: Span) -> Efforts:
    read = provider_of(source).curves
    assert read is not None
    return read(who, kind, sport, span)


def _is_alike(activity: Activity, sport: str) -> bool:
    """Ride covers its kinds, but not those with a motor."""
    return family(activity.sport) == family(sport) and is_kind_of(activity.sport, sport)


def _of_activities(
    who: Authorised, done: list[Activity], kind: str | None, asked: str | None, span: Span, earlier: Span
) -> Efforts:
    paces, types = one_activity.pace_units(who), Counter(each.sport for each in done if not each.is_stub)
    known = list(dict.fromkeys(["Ride", "Run", "Swim", *types]))
    sport = sport_among(known, asked) if asked else _commonest(done, kind, span)
    fitting = {each for each in types if _is_alike(Activity(sport=each), sport)}
    alike = [each for each in done if each.sport in fitting]
    if not kind:
        has_power = any(_can_hold("power", each) for each in alike) or not alike
        kind = "pace" if paces.of(sport) else "power" if has_power else "hr"
    parts = [[each for each in alike if each.day in part] for part in (span, earlier)]
    curves = [_curve(kind, part) for part in parts]
    # An entry with a distance and no recording can hold no best.
    bases = [Basis(kind, len(part), [each for each in part if _can_hold(kind, each)]) for part in parts]
    provenance = activities.provenance_of(who, list(dict(activities.recorders(who))), Span(earlier.start, span.end))
    provenance.notes += activities.withheld_notes(done, "so their efforts may be missing") + impossible.activity_notes(
        alike
    )
    provenance.notes += [] if done else [activities.none_in(who, Span(earlier.start, span.end))]
    others = [
        each for each in _sports_done([each for each in done if each.day in span]) if family(each) != family(sport)
    ]
    return Efforts(kind, sport, span, earlier, *curves, *bases, others[:3], paces.for_any(sport), provenance)  # type: ignore[arg-type, call-arg]


def _can_hold(kind: str, activity: Activity) -> bool:
    return bool(_bests(kind, activity)) if activity.measured else has_measure(kind, activity)


def _bests(kind: Any, activity: Activity) -> dict[str, float]:
    """Its own, or else those of a copy from a device that measured more."""
    for each in (activity, *activity.copies) if activity.measured else ():
        measures = each.measures
        if (found := measures.bests.get(kind)) and measures.is_trusted and FIGURES[kind] not in (each.impossible or ()):
            return found
    return {}


def _sports_done(done: list[Activity]) -> list[str]:
    """The commonest first, and of the main three, a sport's kinds under its plain name."""
    counts: Counter[str] = Counter()
    for sport, count in Counter(each.sport for each in done if not each.is_stub).items():
        counts[family(sport).title() if family(sport) in ("ride", "run", "swim") else sport] += count
    return [sport for sport, _ in counts.most_common() if sport != "Transition"]


def _commonest(done: list[Activity], kind: str | None, span: Span) -> str:
    fitting = [
        each for each in done if any(has_measure(one, each) for one in ([kind] if kind else ("power", "pace", "hr")))
    ]
    sports = _sports_done([each for each in fitting if each.day in span]) or _sports_done(fitting)
    usual = USUAL_SPORT.get(kind or "")
    main = [each for each in sports if each in ("Ride", "Run", "Swim")]
    return usual if usual and (usual in sports or not sports) else (main or sports or ["Ride"])[0]


def _curve(kind: str, done: list[Activity]) -> Curve:
    """Of equal bests, the earliest."""
    sign, bests = -1 if kind == "pace" else 1, dict[str, tuple[float, Activity]]()
    for activity in done:
        for length, value in _bests(kind, activity).items():
            if length not in bests or sign * value > sign * bests[length][0]:
                bests[length] = value, activity
    ordered = sorted(bests.items(), key=lambda each: float(each[0]))
    return {float(length): Best(value, None, holder.day, holder.remote_id) for length, (value, holder) in ordered}


def _bettered(kind: str, theirs: Curve, own: Curve) -> Curve:
    """A length that one side has not worked out, though it could have, is left out: its best is unknown."""
    sign, found = -1 if kind == "pace" else 1, {}
    for length, best in theirs.items():
        rival = best_at(own, length)
        if rival or length > max(own, default=0):
            found[length] = best
        if rival and sign * rival.value > sign * best.value:
            found[length] = replace(rival, per_kg=best.per_kg and rival.value * best.per_kg / best.value)
    return found | {length: best for length, best in own.items() if length > 1.001 * max(theirs, default=0)}


def efforts_of(who: Authorised, found: Efforts) -> dict[Effort, Best]:
    """The curve as the critical power model reads it, with what shows how hard each session was."""
    ids = {best.activity_id for best in found.curve.values()}
    holders = [each for each in found.basis.measured if each.remote_id in ids]
    particulars = one_activity.particulars(who, holders)
    by_id = {each.remote_id: particulars.get(each.pk) for each in holders}
    efforts = {}
    for length, best in found.curve.items():
        seconds, rate = (best.value, length / best.value) if found.kind == "pace" else (length, best.value)
        threshold = pulse = None
        if more := by_id.get(best.activity_id or ""):
            # An estimate comes from these very efforts, so it confirms nothing.
            threshold, lthr = (
                more.thresholds.get(name)
                for name in ("threshold_speed" if found.kind == "pace" else "ftp", "threshold_hr")
            )
            pulse = more.max_hr / lthr if more.max_hr and lthr else None
        efforts[Effort(seconds, rate, best.activity_id, threshold, pulse)] = best
    return efforts
