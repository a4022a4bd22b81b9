import os
import sys
import threading
import webbrowser

from django.conf import settings
from django.core.management.base import CommandParser

from wearables.access import sharing
from wearables.basics.errors import UserError
from wearables.management.base import AFTER_CONNECTING, BaseCommand
from wearables.people.athletes import find_athlete
from wearables.providers.oura import account, oauth
from wearables.providers.oura.callback import CallbackListener


def has_browser() -> bool:
    """On a bare server, `webbrowser` would take over the terminal with a text browser."""
    return sys.platform != "linux" or any(map(os.environ.get, ("BROWSER", "DISPLAY", "WAYLAND_DISPLAY")))


class Command(BaseCommand):
    help = "authorize at Oura"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--share", action="store_true", help="assistants may read the ring's data")
        choice.add_argument("--no-share", action="store_true", help="store it, but keep it from assistants")
        choice.add_argument("--sandbox", action="store_true", help="use Oura's invented test data")

    def handle(self, *, name: str, share: bool, no_share: bool, sandbox: bool, **options: object) -> None:
        athlete = find_athlete(name)
        if sandbox:
            account.connect_sandbox(athlete)
            self.say(f"Connected {athlete} to Oura's sandbox, whose values are invented. {AFTER_CONNECTING}")
            return
        self.say(f"{oauth.TERMS_NOTICE}: {oauth.TERMS_URL}\n")
        if not (share or no_share):
            raise UserError("Choose whether assistants may read this ring's data: add --share or --no-share.")
        attempt = oauth.begin(settings.OURA_REDIRECT_URI)
        with CallbackListener(attempt) as listener:
            self.say(f"Open this address, signed in to Oura as {athlete}:\n\n{attempt.url}\n")
            self.say("Waiting for Oura. If the browser is on another machine, paste the address it ends on here.")
            if has_browser():
                # With some browsers, this returns only once they are closed.
                threading.Thread(target=webbrowser.open, args=(attempt.url,), daemon=True).start()
            account.connect(athlete, attempt, listener.wait(), shared=share)
        outcome = f"{'not shared' if account.OURA in athlete.withheld else 'shared'} with assistants"
        self.say(f"Connected {athlete}'s ring, {outcome}. {AFTER_CONNECTING}")
        if share and account.OURA in athlete.withheld:
            self.say(sharing.outcome(athlete, account.OURA, wanted=True))
