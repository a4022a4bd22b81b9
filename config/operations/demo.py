"""The demo's world: synthetic athletes, connected to the simulator as real ones are to the providers."""

import json
import os
import secrets
import subprocess
import sys
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings
from django.db.models import Q
from filelock import FileLock, Timeout

from oauthserver import keys
from wearables.access import CATEGORIES, authorise
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND, PROJECT_DIR
from wearables.models import Athlete, Budget, Connection, Import, JournalEntry, Task, User
from wearables.people import journal
from wearables.people.athletes import add_athlete, athlete_named
from wearables.providers import http
from wearables.providers.garmin import account as garmin
from wearables.providers.intervals import account as intervals
from wearables.providers.oura import account, oauth
from wearables.simulator import people
from wearables.simulator.apple_health import synthetic as apple_health
from wearables.simulator.files.synthetic import fit_files
from wearables.simulator.journal import entries
from wearables.simulator.life import Life
from wearables.simulator.people import DAYS_WITHOUT_INTERVALS, PEOPLE, STEP_S, Person
from wearables.simulator.populate import until_today
from wearables.simulator.server import environment_for, settings_for
from wearables.simulator.whoop import export as whoop
from wearables.transfer import uploads

NAMES = [person.name for person in (*PEOPLE, *people.WITHOUT_INTERVALS)]


@dataclass(frozen=True)
class Login:
    username: str
    password: str
    key: str


@contextmanager
def simulated_world() -> Iterator[Login]:
    if not settings.DEMO:
        raise UserError(f"Start the demo as `{COMMAND} demo`, which keeps it apart from real data.")
    try:
        lock = FileLock(settings.DATA_DIR / "demo.lock").acquire(timeout=0)
    except Timeout:
        raise UserError("A demo is already running on this DATA_DIR: stop it, or set another.") from None
    with lock, _simulator() as url:
        for name, value in settings_for(url).items():
            setattr(settings, name, value)
        # For the process that carries out tasks.
        os.environ.update(environment_for(url))
        # The synthetic histories end today, so what an earlier start stored no longer fits.
        Task.objects.all().delete()
        Connection.everything.all().delete()
        Import.everything.all().delete()
        JournalEntry.objects.all().delete()
        Budget.objects.all().delete()
        athletes = [_connect(person) for person in PEOPLE]
        yield _login([*athletes, *_without_intervals()])


@contextmanager
def _simulator() -> Iterator[str]:
    command = [sys.executable, "-m", "wearables.simulator", "--until-input-ends"]
    with subprocess.Popen(
        command, cwd=PROJECT_DIR, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        # The application loads while the simulator, on another core, makes up its athletes.
        import_module("config.asgi")
        assert process.stdout is not None
        yield process.stdout.readline().split()[-1]


def _athlete(person: Person) -> Athlete:
    return athlete_named(person.name) or add_athlete(
        person.name, timezone=person.zone, display_name=f"{person.name.title()} (synthetic)"
    )


def _import(person: Person, write: Callable[[Path, Life], object]) -> Athlete:
    """As an upload, which the server reads while the others sync."""
    athlete, life = _athlete(person), until_today(person, DAYS_WITHOUT_INTERVALS)
    (who,) = authorise(None, Q(pk=athlete.pk), CATEGORIES, for_assistant=False).athletes
    with TemporaryDirectory() as folder:
        write(path := Path(folder, "synthetic-export.zip"), life)
        with path.open("rb") as archive:
            uploads.enqueue(who, [(path.name, archive)], {})
    return athlete


def _write_fit_files(path: Path, life: Life) -> None:
    with zipfile.ZipFile(path, "w") as files:
        for name, content in fit_files(life, STEP_S):
            files.writestr(name, content)


def keep_journal(athlete: Athlete, life: Life) -> None:
    for day, tag, comment in entries(life):
        journal.add(athlete, tag, Span(day, day), comment)


def _without_intervals() -> list[Athlete]:
    on_garmin = _athlete(people.ON_GARMIN)
    garmin.connect(on_garmin, f"GCDC_sim-key-{people.ON_GARMIN.name}")
    keep_journal(on_garmin, until_today(people.ON_GARMIN, DAYS_WITHOUT_INTERVALS))
    return [
        on_garmin,
        _import(people.ON_FILES_ALONE, _write_fit_files),
        _import(people.ON_APPLE_WATCH, partial(apple_health.write_export, step_s=STEP_S)),
        _import(people.ON_WHOOP, lambda path, life: path.write_bytes(whoop.zipped(life))),
    ]


def _connect(person: Person) -> Athlete:
    athlete = _athlete(person)
    intervals.connect(athlete, f"sim-key-{person.name}", "0")
    if not person.has_ring:
        return athlete
    attempt = oauth.begin("http://localhost/callback")
    consent = http.send("GET", f"{attempt.url}&account={person.name}", provider="The simulator")
    callback = dict(parse_qsl(urlsplit(consent.headers["location"]).query))
    account.connect(athlete, attempt, callback, shared=True)
    return athlete


def _login(athletes: list[Athlete]) -> Login:
    """The same at every start, so that clients stay set up. It opens synthetic data only."""
    path = settings.DATA_DIR / "login.json"
    saved = Login(**json.loads(path.read_text())) if path.exists() else None
    if saved and (grant := keys.grant_for(saved.key)):
        key = saved.key
        grant.athletes.set(athletes)
    else:
        key = keys.create(athletes, label="Demo").secret
    login = Login("demo", saved.password if saved else secrets.token_urlsafe(12), key)
    user, _ = User.objects.get_or_create(username=login.username, defaults={"is_superuser": True, "is_staff": True})
    if not (saved and user.check_password(login.password)):
        user.set_password(login.password)
        user.save()
    path.write_text(json.dumps(asdict(login)))
    return login
