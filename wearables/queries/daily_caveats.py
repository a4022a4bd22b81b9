"""What a reader must know about each device's share of a table of daily metrics."""

from collections import defaultdict
from datetime import date

from wearables.access import Authorised
from wearables.basics.days import Span, describe, merge, runs
from wearables.basics.text import counted
from wearables.metrics import FITNESS
from wearables.models import Connection
from wearables.providers.base import Collection
from wearables.providers.registry import provider_of
from wearables.queries import gaps, impossible, roles
from wearables.queries.devices import Reading
from wearables.queries.screening import OF_THE_NIGHT, Screened
from wearables.queries.series import Days, Series

Presence = dict[str, set[date] | None]

MOST_BLANK_NOTES = 2
OF_A_NIGHT = {"bedtime", "total_h", "night_status"}
NIGHT_NOTES = {
    "in_progress": "A sleep record was still in progress on {}, and is left out until it ends.",
    "split": "Split night on {}: durations are summed, vitals are the longest part's.",
}


def explain(reading: Reading, name_gaps: bool) -> gaps.Provenance:
    who, provenance = reading.who, gaps.Provenance()
    worn = [feed for feed in reading.feeds if feed.is_device]
    heard = {feed for feed, shares in reading.shares.items() if any(each.series.values for each in shares.values())}
    for feed, shares in reading.shares.items():
        # A device that has been put away has nothing to explain beside its successor.
        if len(worn) > 1 and feed not in heard and feed.connection.is_only_history and heard.intersection(worn):
            continue
        homes = {key: share.home for key, share in shares.items()}
        for span in merge(span for share in shares.values() for span in share.spans) or [reading.span]:
            own, read = {key: share.series for key, share in shares.items()}, reading.days(feed)
            if span != reading.span:
                own, read = {key: each.within(span) for key, each in own.items()}, read.within(span)
            found = _of_one_device(who, feed.connection, span, homes, own, read, name_gaps)
            if len(worn) > 1 and feed.is_device:
                found.notes = [note if feed.device in note else f"{feed.device}: {note}" for note in found.notes]
            # These name no device, since fitness is made of every source's activities.
            if corrections := feed.provider.corrections:
                found.notes += corrections.notes(who, feed.connection, span, list(own.values()))
            provenance.add(found)
    if name_gaps:
        provenance.notes += [
            f"{feed.device} has {counted(len(days), 'day')} more ({describe(runs(days), most=2)}), left out so that "
            "devices do not alternate: ask for those days alone."
            for feed, days in reading.passed_over.items()
        ]
    return provenance


def _of_one_device(
    who: Authorised,
    connection: Connection,
    span: Span,
    homes: dict[str, Collection],
    series: dict[str, Series],
    read: Screened,
    name_gaps: bool,
) -> gaps.Provenance:
    own, days = [series[key] for key in homes], read.days
    present = _presence(homes, series, read, who.athlete.today())
    provenance = gaps.explain(who, connection, span, present if name_gaps else dict.fromkeys(present))
    if set(homes) & set(FITNESS) and (today := who.athlete.today()) in span:
        # Today's values are worked out from the activities, so they are only as fresh as those.
        names = roles.collections(connection, "activities")
        provenance.add(gaps.explain(who, connection, Span(today, today), dict.fromkeys(names)))
    provenance.notes += impossible_values(who, connection, span, set(homes), read)
    if name_gaps:
        provenance.notes += _blank_notes(homes, own, present, read)
    if name_gaps and _of_bedtimes(homes):
        provenance.notes += _night_notes(days)
    provenance.notes += _left_out(
        {each.metric.key: each.at_edge for each in own}, "is at the edge of the imported files and only part of a day"
    )
    provenance.notes += _left_out(
        {each.metric.key: each.unfinished - each.at_edge for each in own},
        "is where the files end" if connection.state == "imported" else "was not over at the last sync",
    )
    return provenance


def impossible_values(who: Authorised, connection: Connection, span: Span, keys: set[str], read: Screened) -> list[str]:
    asked = keys if OF_THE_NIGHT.isdisjoint(keys) else keys | {"total_h"}
    notes = impossible.daily_notes({key: days for key, days in read.impossible.items() if key in asked})
    if "load" in keys and "load" in read.impossible:
        notes.append(f"No activity accounts for that load, so {connection.label}'s ctl, atl and form still count it.")
    corrections = provider_of(connection).corrections
    return notes + corrections.impossible(who, connection, span, keys) if corrections else notes


def _of_bedtimes(homes: dict[str, Collection]) -> Collection | None:
    return next((home for home in homes.values() if home.has_bedtimes), None)


def _left_out(days_by_key: dict[str, frozenset[date]], why: str) -> list[str]:
    when = describe(runs(day for days in days_by_key.values() for day in days))
    what = ", ".join(key for key, days in days_by_key.items() if days)
    return [f"{when} {why}, so stats and means leave out its {what}."] if what else []


def _presence(homes: dict[str, Collection], series: dict[str, Series], read: Screened, today: date) -> Presence:
    """The days on which each collection has a usable record. A nap alone is not a night."""
    used = {home.name: home for home in homes.values()}
    present: Presence = {}
    days, nights = read.days, _of_bedtimes(homes)
    for name, home in used.items():
        asked = [key for key in homes if homes[key] is home]
        if home is nights:
            present[name] = {day for day, row in days.items() if not OF_A_NIGHT.isdisjoint(row)}.union(
                read.impossible.get("total_h", ())
            )
        elif nights and set(asked) <= set(nights.metrics):
            present[name] = None
        elif home.has_custom_metrics:
            present[name] = {day for day in days if day <= today}
        else:
            present[name] = set().union(*([*series[key].values, *read.taken_from(key)] for key in asked))
    return present


def _blank_notes(homes: dict[str, Collection], own: list[Series], present: Presence, read: Screened) -> list[str]:
    """Names values that a recorded day lacks."""
    keys, days, nights = defaultdict(list), read.days, _of_bedtimes(homes)
    for each in own:
        recorded = present[homes[each.metric.key].name]
        recorded = present[nights.name] if recorded is None and nights else recorded
        blank = {day for day in recorded or () if days[day].get("night_status") != "in_progress"} - set(each.values)
        blank -= read.taken_from(each.metric.key)
        if blank and each.values and not each.metric.is_text:
            keys[tuple(runs(blank))].append(each.metric.key)
    if len(keys) > MOST_BLANK_NOTES:
        return [f"Some days lack {', '.join(key for group in keys.values() for key in group)}: see n in stats."]
    return [f"No {', '.join(group)} on {describe(list(spans), most=2)}." for spans, group in keys.items()]


def _night_notes(days: Days) -> list[str]:
    found = {status: runs(d for d, row in days.items() if row.get("night_status") == status) for status in NIGHT_NOTES}
    return [NIGHT_NOTES[status].format(describe(spans, most=3)) for status, spans in found.items() if spans]
