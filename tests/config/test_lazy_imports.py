import ast
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.commands import COMMAND, ROOT
from tests.support.everything import every_call
from tests.support.mcp import Assistant
from tests.support.oauth import Visitor
from tests.support.people import Ring, Training
from wearables.providers.intervals import account as intervals
from wearables.simulator.people import PEOPLE

pytestmark = pytest.mark.usefixtures("stored_directly")

# These import on the main thread, before there is a server.
BEFORE_SERVING = ("/management/", "config/serving/launcher.py", "wearables/maintenance/schema.py")


def unguarded_imports(node, in_function=False):
    if isinstance(node, ast.With) and ast.unparse(node.items[0]) == "lazy.importing":
        return
    if in_function and isinstance(node, ast.Import | ast.ImportFrom):
        yield node.lineno
    for child in ast.iter_child_nodes(node):
        yield from unguarded_imports(child, in_function or isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef))


def test_every_import_in_a_function_holds_the_lock():
    assert [
        f"{path}:{line}"
        for package in ("config", "mcpgateway", "oauthserver", "wearables")
        for path in (ROOT / package).rglob("*.py")
        if not any(part in path.as_posix() for part in BEFORE_SERVING)
        for line in unguarded_imports(ast.parse(path.read_text()))
    ] == []


def test_a_server_starts_without_the_heavy_libraries():
    program = (
        "import sys, config.asgi, config.urls; from wearables.providers.registry import providers; providers();"
        "print(sorted({'numpy', 'scipy', 'fitdecode', 'PIL', 'matplotlib', 'httpx'} & set(sys.modules)))"
    )

    loaded = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=True)

    assert loaded.stdout.strip() == "['httpx']"


def test_all_that_imports_lazily_can_come_first_and_at_once(simulator, cli, operator):
    alex = Ring.living(simulator, PEOPLE[0], days=30).sync()
    intervals.connect(alex.athlete, "sim-key-alex", "0")
    Training(alex.athlete, simulator.intervals.accounts["alex"]).sync()
    # The quick way to start has the libraries loaded already.
    cli.command = COMMAND
    server = cli.serve("--no-sync")
    lazy = ("_chart", "analyze_", "compare_")
    # One key would get only some of the threads.
    calls = [
        (Assistant.with_key(server.url, [alex]), name, arguments)
        for name, arguments in every_call()
        if any(part in name for part in lazy)
    ]
    visitor = Visitor(server.url).become(operator)
    # Otherwise one chart would first wait for its provider, and another for the pages to load.
    calls[0][0].call("get_best_efforts")
    visitor.get("/")

    with ThreadPoolExecutor(len(calls) + 1) as pool:
        results = {name: pool.submit(ask.result, name, **arguments) for ask, name, arguments in calls}
        page_chart = pool.submit(visitor.get, f"/athletes/{alex.athlete.pk}/sleep.png")

    assert page_chart.result().headers["content-type"] == "image/png"
    assert len(results) >= 6
    for name, future in results.items():
        kinds = {block["type"] for block in future.result()["content"]}
        assert (future.result().get("isError", False), "image" in kinds) == (False, "_chart" in name), name
    assert "ERROR" not in server.log
