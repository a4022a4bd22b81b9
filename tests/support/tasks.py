"""Long work, for tests that need it done."""

from tests.support.commands import wait_until
from wearables.models import Task
from wearables.sync import rebuilding
from wearables.tasks import queue, runner
from wearables.tasks.running import attended


def settle():
    """Until the server in this process has done what is queued, and cleared up after it."""
    wait_until(lambda: not queue.unfinished().exists() and not runner.is_awake())


def outcome(visitor, reply):
    """The page of the task that a form has queued, once that has ended."""
    if "/tasks/" not in reply.headers.get("location", ""):
        return reply.text
    wait_until(lambda: visitor.get(reply.headers["location"] + "?progress").json()["over"])
    settle()
    return visitor.get(reply.headers["location"]).text


def await_outcome(page):
    """In the browser, where the task's page reloads itself."""
    page.locator("main [role=status], main [role=alert]").wait_for()
    page.wait_for_load_state()


def clear_cache(athlete):
    with attended(Task.Kind.CLEAR, athlete) as running:
        return "\n".join(rebuilding.clear_cache(running))
