import sys
from collections.abc import Iterator
from contextlib import contextmanager

from wearables.tasks.running import Progress


@contextmanager
def shown_progress(*, also_in_logs: bool = False) -> Iterator[Progress]:
    """A bar on a terminal, and elsewhere nothing, or a line for each step. Both go to standard error."""
    if not sys.stderr.isatty():
        steps: set[str] = set()

        def name_once(step: str, done: float) -> None:
            if also_in_logs and step not in steps:
                steps.add(step)
                sys.stderr.write(f"{step}...\n")

        yield name_once
        return
    from rich import console, markup, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        line = bar.add_task("Starting", total=1)
        yield lambda step, done: bar.update(line, description=markup.escape(step), completed=done)
