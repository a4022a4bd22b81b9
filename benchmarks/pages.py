"""Times the pages in Chromium, and charts as PNG. `python -m benchmarks.pages`"""

import gzip
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.crowd import multiply
from benchmarks.speed import database, mark_fresh
from benchmarks.support import Client, Scorecard, Site, site
from wearables.simulator.people import PEOPLE
from wearables.simulator.populate import populate
from wearables.simulator.server import Simulator

SCRIPT = Path(__file__).resolve().parent.parent / "wearables/static/wearables/chart.js"
YEAR, PASSWORD, ROUNDS = "/athletes/1/?days=365", "only for the benchmark", 15
# The charts are drawn before this event. The second frame begins once the first has been painted.
NOTE_WHEN_PAINTED = """window.painted = new Promise((done) => addEventListener("DOMContentLoaded", () =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now())))))"""
BYTES = """["navigation", "resource"].flatMap((kind) => performance.getEntriesByType(kind))
    .reduce((sum, each) => sum + each.decodedBodySize, 0)"""


def processor_ms(server: "subprocess.Popen[bytes]") -> float:
    """On Linux."""
    user, system = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return 10.0 * (int(user) + int(system))


def measured(server: "subprocess.Popen[bytes]", work: Callable[[], float]) -> tuple[float, float]:
    """The median of what `work` reports, and the server's mean processor time, after two runs to warm up."""
    work(), work()
    before = processor_ms(server)
    return median(work() for _ in range(ROUNDS)), (processor_ms(server) - before) / ROUNDS


def until_painted(page: Page, path: str) -> float:
    page.goto("about:blank")
    page.goto(path)
    return float(page.evaluate("painted"))


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - started)


def sign_up(page: Page, server: Site) -> None:
    page.goto("/setup/" + server.run("setup_link").partition("/setup/")[2].split()[0])
    page.get_by_label("Username").fill("operator")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.locator("main button").click()
    page.get_by_role("button", name="Sign out").wait_for()


def pages(card: Scorecard, page: Page, server: "subprocess.Popen[bytes]") -> None:
    def report(what: str, path: str, target: float) -> None:
        clock, processor = measured(server, partial(until_painted, page, path))
        card.at_most(f"{what} ({processor:.0f} ms of the server's processor)", clock, target, "ms")

    report("an athlete's page with a year of charts", YEAR, 300)
    card.expect("  its six panels are drawn", page.locator(".chart-panel:has(.line, .bars)").count() == 6)
    card.at_most("  with its scripts and styles, uncompressed", page.evaluate(BYTES) / 1000, 150, "kB")
    night = page.get_by_role("link", name="The night in full").get_attribute("href")
    activity = page.locator(".outings a", has_text="Garmin Edge").first.get_attribute("href")
    report("a night", str(night), 300)
    report("an activity, once its streams are stored", str(activity), 300)
    report("Home with 60 athletes", "/", 1000)
    card.expect("  all are listed", page.locator(".roster .card, .squad li").count() == 60)


def pictures(card: Scorecard, client: Client, server: "subprocess.Popen[bytes]") -> None:
    calls: dict[str, dict[str, object]] = {"get_metric_chart": {"metrics": "avg_hrv"}, "get_training_load_chart": {}}
    for tool, arguments in calls.items():
        clock, processor = measured(server, partial(timed, partial(client.call, tool, **arguments)))
        card.at_most(f"{tool} with its PNG ({processor:.0f} ms of the server's processor)", clock, 150, "ms")


def main() -> int:
    card, script = Scorecard(), SCRIPT.read_bytes()
    card.at_most(f"chart.js ({len(gzip.compress(script)) / 1000:.1f} kB zipped)", len(script) / 1000, 30, "kB")
    with Simulator() as simulator, site(simulator.url) as server, sync_playwright() as playwright:
        for person in PEOPLE[:3]:
            populate(simulator, person, 450)
            server.connect(person)
        server.run("sync")
        multiply(database(server), 20)
        client, process = Client(server.port, server.key("alex")), server.serve("--no-sync")
        mark_fresh(server)
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=["--no-proxy-server", "--disable-gpu"])
        page = browser.new_page(base_url=f"http://127.0.0.1:{server.port}")
        page.add_init_script(NOTE_WHEN_PAINTED)
        sign_up(page, server)
        pages(card, page, process)
        browser.close()
        pictures(card, client, process)
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
