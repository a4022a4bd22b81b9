import html
import re
from datetime import date

import pytest
from django.urls import reverse

from tests.support import leaks
from tests.support.browser import PHONE, fill, press
from tests.support.journal import note, written
from wearables.people.athletes import add_athlete

TODAY, YESTERDAY = date(2026, 5, 21), date(2026, 5, 20)


@pytest.fixture
def sam(coach, clock):
    """It is the next day already where they live."""
    clock.move_to("2026-05-20T20:00:00+00:00")
    athlete = add_athlete("sam", timezone="Pacific/Auckland")
    athlete.coaches.add(coach)
    return athlete


def test_on_a_phone_without_script_an_entry_is_noted_undone_edited_and_deleted(server, sam, coach, browser):
    page = browser.page_of(server, coach, viewport=PHONE, java_script_enabled=False)
    page.goto(f"/athletes/{sam.pk}/")

    press(page, "alcohol")
    assert written(sam) == [("alcohol", "", TODAY, TODAY)]
    press(page, "Undo")
    page.get_by_text("Another tag").click()
    fill(page, {"Tag": "<b>sauna</b>", "Comment": "w" * 200, "Day": "2026-05-01", "Last day": "2026-05-03"})
    press(page, "Add entry")
    page.get_by_label("Yesterday").check()
    press(page, "<b>sauna</b>")
    assert written(sam) == [
        ("<b>sauna</b>", "w" * 200, date(2026, 5, 1), date(2026, 5, 3)),
        ("<b>sauna</b>", "", YESTERDAY, YESTERDAY),
    ]
    assert page.get_by_label("Yesterday").is_checked()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]

    page.get_by_role("link", name="of 2026-05-20").click()
    fill(page, {"Tag": "ice bath"})
    press(page, "Save")
    page.get_by_role("link", name="of 2026-05-01").click()
    press(page, "Delete")
    assert written(sam) == [("ice bath", "", YESTERDAY, YESTERDAY)]
    assert browser.complaints == []


def test_bad_input_is_explained_and_given_back(sam, coach, signed_in):
    visitor, good = signed_in(coach), {"tag": "private-tag", "comment": "private-words", "day": "2026-05-10"}
    leaks.note("private-tag", "private-words")
    for bad, answer in [
        ({"last_day": "2026-05-09"}, "before the first"),
        ({"last_day": "9999-12-31"}, "can span 366 days"),
        ({"day": "0026-05-10"}, "before 2000"),
        ({"day": "2026-05-23"}, "still to come"),
        ({"day": "10/5/26"}, "year-month-day"),
        ({"tag": " "}, "Give a tag"),
        ({"tag": "\u200b"}, "Give a tag"),
        ({"tag": "a\0b"}, "Null characters"),
        ({"tag": "t" * 61}, "can have 60"),
        ({"comment": "c" * 50_000}, "has 50,000"),
    ]:
        text = html.unescape(visitor.post(f"/athletes/{sam.pk}/journal/", good | bad).text)
        assert answer in text
        assert all(f'value="{typed}"' in text for typed in (good | bad).values())
    assert written(sam) == []


def test_a_second_tap_adds_nothing_and_leads_nowhere_else(sam, coach, signed_in):
    visitor, page = signed_in(coach), f"/athletes/{sam.pk}/"

    replies = [
        visitor.post(page + "journal/", {"tag": tag, "day": "today", "back": back})
        for tag, back in [("alcohol", page + "?days=30&journal=deleted"), ("Alcohol", "//localhost/")]
    ]

    number = sam.journal.get().pk
    assert [reply.headers["location"] for reply in replies] == [
        f"{page}?days=30&journal=noted-{number}#journal",
        f"{page}?journal=known-{number}#journal",
    ]


def test_after_undoing_a_tag_for_yesterday_the_next_is_for_yesterday_too(sam, coach, signed_in):
    visitor = signed_in(coach)

    for days_ago, chosen in ((1, "yesterday"), (0, "today")):
        reply = visitor.post(f"/athletes/{sam.pk}/journal/{note(sam, 'alcohol', days_ago).pk}/", {"delete": "1"})
        assert f'value="{chosen}" checked' in visitor.get(reply.headers["location"]).text


def test_another_athletes_entry_is_out_of_reach(sam, coach, signed_in):
    theirs = note(other := add_athlete("other"), "private-tag", 1)
    visitor, before = signed_in(coach), written(other)

    for athlete in (other, sam):
        path = f"/athletes/{athlete.pk}/journal/{theirs.pk}/"
        sent = [{"delete": "1"}, {"tag": "typed", "day": "today"}]
        replies = [visitor.get(path), *(visitor.post(path, each) for each in sent)]
        assert [(reply.status_code, "private-" in reply.text) for reply in replies] == [(404, False)] * 3

    assert 'value="typed"' in replies[-1].text
    assert "private-" not in visitor.get(f"/athletes/{sam.pk}/journal/?journal=noted-{theirs.pk}").text
    assert (written(other), written(sam)) == (before, [])


def test_every_entry_and_every_tag_can_be_reached(sam, coach, signed_in):
    numbers = [note(sam, f"tag {ago}", ago).pk for ago in range(55)]
    visitor, page = signed_in(coach), f"/athletes/{sam.pk}/journal/"

    first = visitor.get(page).text
    second = visitor.get(page + re.search(r'href="([^"]+)">Older entries', first)[1]).text

    assert list(map(int, re.findall(r"/journal/(\d+)/", first + second))) == numbers
    assert "Older entries" not in second
    assert len(re.findall(r'name="tag" value="tag ', first)) == 55


def test_a_nights_page_notes_for_the_day_before_it(stored_directly, ring, coach, signed_in):
    alex = ring()
    alex.sync().athlete.coaches.add(coach)
    before, after = note(alex.athlete, "sauna", 4), note(alex.athlete, "sauna", 3)

    text = signed_in(coach).get(reverse("night", args=[alex.athlete.pk, alex.day(3)])).text

    assert f'type="hidden" name="day" value="{alex.day(4)}"' in text
    assert (f"/journal/{before.pk}/" in text, f"/journal/{after.pk}/" in text) == (True, False)


@pytest.mark.parametrize("day", ["today", "yesterday"])
def test_deleting_or_undoing_again_ends_where_the_first_did(sam, coach, signed_in, day):
    visitor, page = signed_in(coach), f"/athletes/{sam.pk}/journal/"
    noted = visitor.post(page, {"tag": "alcohol", "day": day, "back": page}).headers["location"]
    entry = f"{page}{sam.journal.get().pk}/"
    buttons = [re.search(r'name="delete" value="(\w+)"', visitor.get(each).text)[1] for each in (noted, entry)]

    replies = [visitor.post(entry, {"delete": value, "back": back}) for value in buttons for back in (page, noted)]

    outcome = "deleted-yesterday" if day == "yesterday" else "deleted"
    assert [reply.headers.get("location") for reply in replies] == [f"{page}?journal={outcome}#journal"] * 4
    assert written(sam) == []
