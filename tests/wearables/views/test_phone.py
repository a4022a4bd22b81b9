"""Every page on a small phone, with large text, and under axe-core in both themes."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.support.addresses import addresses
from tests.support.browser import PHONE, fill, follow, press
from tests.support.files import import_file, write_csv
from tests.support.oauth import OAuthClient, Visitor
from tests.support.people import COACH_KEY
from wearables.people import links
from wearables.people.athletes import add_athlete
from wearables.simulator.intervals import records

pytestmark = pytest.mark.usefixtures("stored_directly")

LAYOUT_FAULTS = """() => {
  const { scrollWidth, clientWidth } = document.documentElement;
  const faults = scrollWidth > clientWidth ? ["scrolls sideways"] : [];
  const boxes = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  for (const each of boxes("button, .button, .links a, nav a, summary, [type=submit]")) {
    if (each.getBoundingClientRect().height < 43.5) faults.push(`low: ${each.textContent || each.value}`);
  }
  const menu = boxes(".bar nav a").map((each) => each.getBoundingClientRect());
  if (menu.some((box, i) => i && box.top === menu[i - 1].top && box.left - menu[i - 1].right < 12)) faults.push("menu");
  for (const name of boxes(".entries bdi, .outings .what bdi")) {
    for (const word of name.textContent.matchAll(/[A-Za-z]+/g)) {
      const range = new Range();
      range.setStart(name.firstChild, word.index);
      range.setEnd(name.firstChild, word.index + word[0].length);
      if (range.getClientRects().length > 1) faults.push(`broken: ${word[0]}`);
    }
  }
  if (/\\d (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\\b/.test(document.body.innerText)) faults.push("date");
  if (document.querySelector("main script:not([src], [type='application/json']), img[onerror]")) faults.push("markup");
  return faults;
}"""
AXE = Axe().axe_script
EVERY_RULE = "axe.run({preload: false, resultTypes: ['violations']})"
CONTRAST_ALONE = "axe.run({preload: false, runOnly: ['color-contrast', 'link-in-text-block']})"


def faults_of(page):
    found = page.evaluate(LAYOUT_FAULTS)
    page.evaluate(AXE)
    violations = page.evaluate(f"async () => (await {EVERY_RULE}).violations")
    page.emulate_media(color_scheme="dark")
    page.evaluate("document.getAnimations().forEach((fading) => fading.finish())")
    violations += page.evaluate(f"async () => (await {CONTRAST_ALONE}).violations")
    page.emulate_media(color_scheme="light")
    page.evaluate("document.documentElement.style.fontSize = '200%'")
    found += [f"large text: {fault}" for fault in page.evaluate(LAYOUT_FAULTS)]
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    return found + [f"{each['id']}: {each['nodes'][0]['html']}" for each in serious]


def test_every_page_fits_a_phone_is_accessible_and_keeps_names_as_text(
    server, ring, training, operator, coach, assistant, browser, tmp_path
):
    alex = ring("<script>alert(1)</script>王芳")
    for days_ago in range(1, 30):
        alex.add_night(days_ago, average_hrv=55 + days_ago % 7, lowest_heart_rate=48 + days_ago % 3)
    import_file(alex.athlete, write_csv(tmp_path, "sleep", [alex.add_night(0, average_hrv=25, lowest_heart_rate=65)]))
    calendar = training(alex.sync())
    plan = calendar.add_event(1, name="<b>Plan</b>", moving_time=3600)
    fields = {"paired_event_id": plan["id"], "icu_hr_zone_times": [900, 2700], "stream_types": ["watts", "latlng"]}
    ride = calendar.add_activity(1, name="Threshold intervals <img src=x onerror=alert(1)>", **fields)
    calendar.account.streams[ride["id"]] = records.streams(time=[0, 1], watts=[90, 99], latlng=[(1, 1), (1.001, 1)])
    calendar.add_event(0, name="Endurance")
    assistant(calendar.sync(), user=operator).call("get_sleep")
    alex.athlete.user, bea = operator, add_athlete("bea")
    alex.athlete.save()
    for number in range(6):
        add_athlete(f"one of a squad {number}")
    visitor = Visitor(server).become(operator)
    replies = {path: visitor.get(path) for path in addresses(alex, coach) if "?" not in path}
    paths = [
        path for path, reply in replies.items() if reply.is_success and "text/html" in reply.headers["content-type"]
    ]
    paths += [f"/athletes/{alex.athlete.pk}/{more}" for more in ("?where=lod>1&metric=x", "nights/x/")]
    paths += ["/missing/", OAuthClient.registered(server).path(), "/oauth/authorize", links.reset_url(coach)]
    paths += [links.invitation_url(bea, operator), links.setup_url(only_if_first=False), f"/athletes/{bea.pk}/"]
    page, faults = browser.page_of(server, operator, viewport=PHONE), {}

    for path in paths:
        page.goto(path)
        faults[path] = faults_of(page)
    for path, entries, button in (
        (f"/athletes/{bea.pk}/", {}, "Invite again"),
        ("/assistants/", {"bea": True}, "Create key"),
        ("/intervals/", {"Intervals.icu API key": COACH_KEY}, "Show athletes"),
        (f"/athletes/{bea.pk}/connect/intervals/", {"Intervals.icu API key": COACH_KEY}, "Test and connect"),
        ("/admin/wearables/user/add/", {}, "Save"),
    ):
        page.goto(path)
        fill(page, entries)
        press(page, button)
        faults[button] = faults_of(page)

    assert len(faults) > 40
    assert not any(faults.values()), "\n".join(f"{path} {found}" for path, found in faults.items() if found)
    assert [each for each in browser.complaints if "status of 40" not in each] == []
    page.goto(f"/athletes/{alex.athlete.pk}/")
    follow(page, "1 year")
    assert 0 <= page.get_by_role("link", name="1 year").bounding_box()["y"] < 100
