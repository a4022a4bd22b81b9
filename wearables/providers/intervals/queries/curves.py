"""Best efforts from Intervals.icu's curves, which cannot be derived from its activities' summaries."""

import hashlib
from collections import Counter

from wearables.access import Authorised
from wearables.basics.days import DAY, Span
from wearables.models import Activity, Connection
from wearables.providers.intervals import details, shapes
from wearables.providers.intervals.queries.setup import Sports, training_source
from wearables.providers.registry import provider_of
from wearables.queries import activities
from wearables.queries.efforts import USUAL_SPORT, Basis, Best, Curve, Efforts, has_measure, sport_among


def best_efforts(who: Authorised, kind: str | None, sport_asked: str | None, span: Span) -> Efforts:
    connection = training_source(who)
    earlier = Span.ending(span.start - DAY, span.days)
    found = activities.in_span(who, Span(earlier.start, span.end), only=connection)
    sports = Sports.of(connection)
    done = _sports_done(sports, found.recorded, span)
    sport = _chosen_sport(kind, sport_asked, sports, found.recorded, span)
    kind = kind or ("pace" if sports.paces.of(sport) else "power")
    group = sports.group(sport)
    types = group.types if group and sport in group.types else [sport]
    alike = [each for each in found.recorded if each.sport in types]
    first_day = provider_of(connection).history_start
    ids = {each: f"r.{max(each.start, first_day)}.{max(each.end, first_day)}" for each in (span, earlier)}
    query = {"type": sport, "curves": ",".join(dict.fromkeys(ids.values()))}
    reply, notes = details.stored_or_fetched(
        connection,
        f"{kind} {sport} {span}",
        version=_version(connection, Span(earlier.start, span.end)),
        request=(f"/athlete/{connection.account_id}/{kind}-curves.json", query),
        read=shapes.Curves.model_validate,
    )
    curves = {each: _curve(reply, name, each) for each, name in ids.items()}
    if any(best.day and best.day not in each for each, curve in curves.items() for best in curve.values()):
        notes.append("Intervals.icu's curve drew on days outside the range; those bests are left out.")
        curves = {each: {at: b for at, b in c.items() if not b.day or b.day in each} for each, c in curves.items()}
    bad = {each.remote_id for each in found.recorded if kind in each.ignored}
    if any(best.activity_id in bad for curve in curves.values() for best in curve.values()):
        notes.append("Bests from an activity that is marked as bad are left out, and the next best is not known.")
        curves = {each: {at: b for at, b in c.items() if b.activity_id not in bad} for each, c in curves.items()}
    found.provenance.notes += notes + activities.withheld_notes(found.recorded, "so their efforts may be missing")
    unit = sports.paces.for_any(sport)
    holders = {best.activity_id for curve in curves.values() for best in curve.values()}
    basis, earlier_basis = (Basis.of(kind, [a for a in alike if a.day in each], holders) for each in (span, earlier))
    others = [other for other in done if other not in types]
    return Efforts(
        kind, sport, span, earlier, curves[span], curves[earlier], basis, earlier_basis, others, unit, found.provenance
    )


def _version(connection: Connection, span: Span) -> str:
    documents = connection.documents.filter(collection="activities", day__range=(span.start, span.end))
    digests = "".join(documents.order_by("remote_id").values_list("digest", flat=True))
    return hashlib.blake2b(digests.encode(), digest_size=16).hexdigest()


def _curve(reply: shapes.Curves, name: str, span: Span) -> Curve:
    """An empty range is left out of the reply, so position in the list says nothing."""
    for curve in reply.curves or []:
        if curve.id == name or (curve.start_date_local and curve.start_date_local.date() == span.start):
            days = {id_: a.start_date_local.date() for id_, a in (reply.activities or {}).items() if a.start_date_local}
            ids, per_kg = dict(enumerate(curve.activity_id or [])), dict(enumerate(curve.watts_per_kg or []))
            points = zip(curve.distance or curve.secs or [], curve.values or [], strict=False)
            return {
                length: Best(value, per_kg.get(index), days.get(ids.get(index) or ""), ids.get(index))
                for index, (length, value) in enumerate(points)
                if value and length > 0
            }
    return {}


def _groups(sports: Sports) -> list[list[str]]:
    # For a sport without settings of its own, Intervals.icu silently answers with another sport's curve.
    groups = [[sport for sport in group.types if sport.isalnum()] for group in sports.groups if not group.other]
    return list(filter(None, groups)) or [["Ride"], ["Run"], ["Swim"]]


def _sports_done(sports: Sports, recorded: list[Activity], span: Span) -> list[str]:
    """The commonest sport of each group that shares a curve, and the commonest group first."""
    counts = Counter(each.sport for each in recorded if each.day in span)
    groups = sorted(_groups(sports), key=lambda group: -sum(counts[sport] for sport in group))
    return [sport for group in groups if counts[sport := max(group, key=counts.__getitem__)]]


def _chosen_sport(kind: str | None, asked: str | None, sports: Sports, recorded: list[Activity], span: Span) -> str:
    groups = _groups(sports)
    known = [sport for group in groups for sport in group]
    if asked is None:
        usual = USUAL_SPORT.get(kind or "")
        fitting = [each for each in recorded if not kind or has_measure(kind, each)]
        done = _sports_done(sports, fitting, span) or _sports_done(sports, fitting, span.padded(span.days))
        done = [sport for sport in done if kind != "pace" or sports.paces.of(sport)]
        does_usual = any(usual in group and sport in group for group in groups for sport in done)
        asked = usual if usual and (does_usual or not done) else (done or known)[0]
    return sport_among(known, asked)
