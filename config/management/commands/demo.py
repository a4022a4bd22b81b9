from django.conf import settings
from django.core.management.base import CommandParser

from config.operations import demo
from config.serving import launcher
from oauthserver.instructions import key_instructions
from wearables.management.base import BaseCommand
from wearables.sync.worker import Worker


class Command(BaseCommand):
    help = "Run the server on separate, synthetic data, and print a login and a secret URL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="port to listen on (8000)")

    def handle(self, *, port: int, **options: object) -> None:
        with launcher.listen("127.0.0.1", port) as listener, demo.simulated_world() as login, Worker(threads=1):
            launcher.run(listener, lambda: self.announce(login))

    def announce(self, login: demo.Login) -> None:
        self.say(f"Demo with synthetic athletes: {', '.join(demo.NAMES)}. Their history is syncing now.")
        self.say("Each start deletes whatever was imported, connected or noted in the demo before.\n")
        self.say(f"Sign in at {settings.PUBLIC_URL}/")
        self.say(f"  Username: {login.username}\n  Password: {login.password}\n")
        self.say(key_instructions(login.key, server_name="wearables-demo"))
        self.say('\nThen ask: "How did alex sleep last week?" Ctrl+C stops the demo.')
