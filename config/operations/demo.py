"""The demo's world: synthetic athletes, connected to the simulator as real ones are to the providers."""

import io
import json
import os
import secrets
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from importlib import import_module
from urllib.parse import parse_qsl, urlsplit

from django.conf import settings
from django.db.models import Q
from filelock import FileLock, Timeout

from oauthserver import keys
from wearables.access import CATEGORIES, authorise
from wearables.basics.days import DAY
from wearables.basics.errors import UserError
from wearables.basics.program import COMMAND, PROJECT_DIR
from wearables.models import Athlete, Budget, Connection, Import, Task, User
from wearables.people.athletes import add_athlete, athlete_named
from wearables.providers import http
from wearables.providers.intervals import account as intervals
from wearables.providers.oura import account, oauth
from wearables.simulator.files.synthetic import fit_files
from wearables.simulator.life import Life
from wearables.simulator.people import ON_FILES_ALONE, PEOPLE, Person
from wearables.simulator.server import environment_for, settings_for
from wearables.transfer import uploads

NAMES = [person.name for person in (*PEOPLE, ON_FILES_ALONE)]
# Few and sparse, so that they are read within seconds.
DAYS_OF_FILES, STEP_S = 98, 15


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
        Budget.objects.all().delete()
        athletes = [_connect(person) for person in PEOPLE]
        yield _login([*athletes, _import(ON_FILES_ALONE)])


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


def _import(person: Person) -> Athlete:
    """As an upload, which the server reads while the others sync."""
    athlete, archive = _athlete(person), io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        for name, content in fit_files(Life(person, athlete.today() - DAY, DAYS_OF_FILES), STEP_S):
            files.writestr(name, content)
    (who,) = authorise(None, Q(pk=athlete.pk), CATEGORIES, for_assistant=False).athletes
    uploads.enqueue(who, [("synthetic-activities.zip", archive)], {})
    return athlete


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
