"""Stages an export."""

from contextlib import closing
from datetime import datetime

from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.providers.apple_health.names import DAYS, EXPORTS, NIGHTS, RESTING_HR, SOURCE, VO2_MAX, WEIGHT, WORKOUTS
from wearables.providers.apple_health.normalize.placing import night_of
from wearables.providers.apple_health.normalize.writers import OURA
from wearables.providers.apple_health.readers import filing, parsing, recognising
from wearables.providers.apple_health.readers.earlier import Earlier
from wearables.providers.apple_health.readers.outings import Outings
from wearables.providers.apple_health.readers.shelf import Shelf
from wearables.providers.records import UNDATED, Record, Unreadable
from wearables.transfer.archive import Member
from wearables.transfer.report import some_of
from wearables.transfer.staging import Intake

OLDER = "A newer export is stored already, so this one only adds the days and workouts which that lacks."


def read(members: list[Member], intake: Intake) -> None:
    found = recognising.sort(members)
    # A ZIP often lies beside the folder that it was unpacked to.
    if len({main.size for main in found.mains}) > 1:
        raise UserError("That holds several exports of Apple Health, so nothing was stored: import the newest alone.")
    main, report = found.mains[0], intake.report
    with closing(Shelf()) as shelf:
        parsed = parsing.parse(main, shelf, report.tally(main.name), intake.progress)
        if parsed.tally.read:
            _stage(parsed, found.routes, intake)
        else:
            report.notes.append(f"{main.name} has no sleep, heart, step, energy, weight or workout records.")
    if found.shut:
        report.notes.append(f"Left {counted(len(found.shut), 'file')} of clinical records and ECGs unopened.")


def _stage(parsed: parsing.Parsed, routes: list[Member], intake: Intake) -> None:
    staging, notes = intake.staging, intake.report.notes
    first, last = (datetime.fromtimestamp(second, intake.zone) for second in (parsed.first, parsed.last))
    made_at = (parsed.made_at or last).astimezone(intake.zone)
    earlier = Earlier(intake.athlete_id, made_s := int(made_at.timestamp()))
    outings = Outings(parsed, intake, routes, earlier.has_newer)
    parsed.tally.span = Span(first.date(), last.date())
    for number, collection in enumerate((NIGHTS, DAYS, RESTING_HR, WEIGHT, VO2_MAX, WORKOUTS)):
        intake.progress("Sorting the records into days", number / 6)
        layer = staging.layer(SOURCE, collection)
        layer.spans.append(Span(min(first.date(), made_at.date()), made_at.date()))
        is_daily = collection != WORKOUTS
        for record in earlier.beside(collection, filing.records(parsed, collection)) if is_daily else outings.records():
            staging.add(layer, record)
    for use, seconds in parsed.skipped.items():
        # One sample of heart rate among thousands changes no figure.
        if home := (filing.HOMES | {"workout": WORKOUTS}).get(use):
            moments = [datetime.fromtimestamp(second, intake.zone) for second in seconds]
            days = {night_of(moment) if home == NIGHTS else moment.date() for moment in moments}
            staging.layer(SOURCE, home).unreadable |= {day: Unreadable(None, day, "bad date or value") for day in days}
    about = {"id": f"export-{made_s}", "made_at": made_s, "holds_oura": OURA in parsed.writers.guests}
    staging.add(staging.layer(SOURCE, EXPORTS), Record(f"export-{made_s}", UNDATED, about))
    notes += outings.notes + [OLDER] * earlier.has_newer
    if guests := parsed.writers.guests:
        notes.append(f"Other makers' apps wrote into it, and nothing is counted twice: {some_of(list(guests))}.")
