import shlex
from datetime import date
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from wearables.access import sharing
from wearables.analysis.loads import Setting
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND
from wearables.basics.text import quoted
from wearables.lifecycle import erasing
from wearables.management.base import BaseCommand
from wearables.management.selection import chosen_athletes
from wearables.models import Athlete
from wearables.people import athletes, thresholds
from wearables.providers.registry import apis, preferences, providers
from wearables.queries.status import statuses

THRESHOLD_FLAGS: dict[Setting, tuple[str, str]] = {
    **{"ftp": ("--ftp", "W"), "threshold_hr": ("--threshold-hr", "BPM"), "max_hr": ("--max-hr", "BPM")},
    **{"resting_hr": ("--resting-hr", "BPM"), "threshold_speed": ("--threshold-pace", "M:SS")},
}


def _day(text: str | None) -> date | None:
    try:
        return None if text is None else date.fromisoformat(text)
    except ValueError:
        raise UserError(f"{quoted(text)} is not a day: give --since as 2026-03-31.") from None


def describe_zone(athlete: Athlete) -> str:
    return f"{athlete.zone.key}{' (the server’s, as none is set)' if athlete.zone_is_fallback else ''}"


class Command(BaseCommand):
    help = "Add, list, show, edit or remove athletes."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        actions.add_parser("list", help="list athletes and their connections")
        add = actions.add_parser("add", help="add an athlete")
        show = actions.add_parser("show", help="show one athlete's settings and sync state")
        edit = actions.add_parser("edit", help="change an athlete")
        remove = actions.add_parser("remove", help="erase an athlete and all their data")
        for action in (add, show, edit, remove):
            action.add_argument("name", metavar="NAME")
        for action in (add, edit):
            action.add_argument("--timezone", metavar="TZ", help="such as Europe/Berlin")
            action.add_argument("--display-name", metavar="TEXT")
        edit.add_argument("--name", dest="new_name", metavar="NEW_NAME")
        edit.add_argument(
            "--prefer",
            choices=("auto", *(name for name, _ in preferences() if name)),
            help="for metrics that several have",
        )
        choice = edit.add_mutually_exclusive_group()
        for flag, shared in (("--share", True), ("--no-share", False)):
            meaning = f"assistants may {'' if shared else 'not '}read the ring's data, or that of --source"
            choice.add_argument(flag, dest="shared", action="store_const", const=shared, help=meaning)
        edit.add_argument(
            "--source",
            choices=[each.name for each in providers().values() if each.can_be_withheld],
            default=sharing.first_with_terms(),
        )
        for setting, (flag, unit) in THRESHOLD_FLAGS.items():
            edit.add_argument(flag, dest=setting, metavar=unit, help="for activity files; none removes it")
        edit.add_argument("--since", metavar="DATE", help="the first day of those thresholds; without it, all history")
        remove.add_argument("--yes", action="store_true", help="do not ask first")

    def handle(self, *, action: str, **options: Any) -> None:
        getattr(self, f"do_{action}")(**options)

    def do_add(self, name: str, timezone: str | None, display_name: str | None, **options: Any) -> None:
        athlete = athletes.add_athlete(name, timezone=timezone or "", display_name=display_name or "")
        self.say(f"Added {athlete}, in the time zone {describe_zone(athlete)}.")
        for place, name in enumerate(apis()):
            choice = " --share (or --no-share)" if providers()[name].terms else ""
            self.say(f"{'  or' if place else 'Next'}: {COMMAND} connect {name} {shlex.quote(athlete.name)}{choice}")
        self.say(f"  or: {COMMAND} importdata PATH... --athlete {shlex.quote(athlete.name)}")

    def do_list(self, **options: Any) -> None:
        rows = [
            (
                who.athlete.name,
                who.athlete.display_name,
                describe_zone(who.athlete),
                ", ".join(f"{status.connection.label}: {status.word}" for status in statuses(who)) or "none",
            )
            for who in chosen_athletes(None)
        ]
        self.table(
            ("Name", "Display name", "Time zone", "Connections"),
            rows,
            if_empty=f"There are no athletes. Add one with: {COMMAND} athlete add NAME",
        )

    def do_show(self, name: str, **options: Any) -> None:
        (who,) = chosen_athletes(name)
        athlete = who.athlete
        self.say(athlete.label)
        self.say(f"Time zone: {describe_zone(athlete)}")
        if athlete.preferred_source:
            self.say(f"Preferred source: {athlete.preferred_source}")
        for _, _, words in thresholds.listed(athlete):
            self.say(words)
        for status in statuses(who):
            choice = "shared" if status.connection.shared else "not shared"
            self.say(f"{status.connection.label}: {status.word}, {choice} with assistants")
            if (extent := status.extent).days:
                self.say(f"  Days with data: {extent.days:,}, from {extent.first_day} to {extent.last_day}")
            self.say(f"  Last synced: {athlete.local_minute(status.synced_at) if status.synced_at else 'never'}")
            for problem in status.problems:
                self.say(f"  {problem}")
        if athlete.withheld:
            self.say(f"Kept from assistants: {sharing.named(athlete.withheld)}")
        if not who.all_connections:
            self.say("No source is connected.")

    def do_edit(self, name: str, new_name: str | None, shared: bool | None, **options: Any) -> None:
        athlete = athletes.find_athlete(name)
        changes = {"name": new_name} | {key: options[key] for key in ("timezone", "display_name", "prefer")}
        entered = {name: thresholds.read(name, options[name]) for name in THRESHOLD_FLAGS if options[name] is not None}
        if options["since"] is not None and not entered:
            raise UserError("--since dates a threshold: give one with it, such as --ftp 250.")
        if shared is None and not entered and all(value is None for value in changes.values()):
            raise UserError(f"Say what to change: `{COMMAND} athlete edit --help` lists the options.")
        source = providers()[options["source"]]
        if shared and source.terms and source not in sharing.with_a_choice(athlete):
            first = f"run `{COMMAND} connect {source.name}`" if source.api else "import its files"
            raise UserError(f"{athlete} has no {source.noun} to share: {first} first.")
        if shared and athlete.user_id:
            raise UserError(f"{athlete} has an account, so only they can share their {source.noun}, on their own page.")
        with transaction.atomic():
            thresholds.enter(athlete, entered, _day(options["since"]))
            athletes.edit_athlete(athlete, **changes)
        if shared is not None:
            sharing.choose(athlete, {source.name: shared}, None)
        if shared and source.terms:
            self.say(f"{source.terms.notice}: {source.terms.url}\n")
        self.follow_new_zones()
        self.do_show(athlete.name)

    def do_remove(self, name: str, yes: bool, **options: Any) -> None:
        athlete = athletes.find_athlete(name)
        if athlete.connections.exists() or athlete.journal.exists():
            self.confirm(f"{athlete} and all their stored data", athlete.name, already=yes)
        warnings = erasing.erase_athlete(athlete)
        self.say(f"Removed {athlete} and all their data.")
        if warnings:
            raise UserError(" ".join(warnings))
