"""manage.py, but every change is made by drafts, and the process is killed at the stage that KILL_AT names."""

import os
import runpy
import signal
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


def die_after(owner, name, when=lambda *arguments: True):
    original = getattr(owner, name)

    def doomed(*arguments):
        result = original(*arguments)
        if when(*arguments):
            os.kill(os.getpid(), signal.Signals[os.environ.get("KILL_WITH", "SIGKILL")])
        return result

    setattr(owner, name, doomed)


def arrange(stage):
    import django

    django.setup()
    from wearables.storage import discarding
    from wearables.sync import drafts
    from wearables.tasks.running import Running

    drafts.MOST_RECORDS_AT_ONCE = -1
    if stage == "publishing":
        die_after(Running, "conclude")
    elif stage == "sweeping":
        die_after(discarding, "_delete", lambda model, pks: model.__name__ == "DailyMetrics")
    else:
        die_after(Running, "progress", lambda running, step, done: step.startswith(stage))


if __name__ == "__main__":
    arrange(os.environ["KILL_AT"])
    runpy.run_module("manage", run_name="__main__")
