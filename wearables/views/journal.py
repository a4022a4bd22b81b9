"""The journal: its card on other pages, its own page of all entries, and the page that edits one."""

from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from wearables.access import Authorised
from wearables.basics.days import DAY
from wearables.basics.text import name_key
from wearables.models import Athlete, JournalEntry
from wearables.people import journal
from wearables.views.forms import errors_on, message_page, posted
from wearables.views.guards import about_athlete
from wearables.views.journal_form import EntryForm, as_entered

STARTERS = ("alcohol", "late meal", "late caffeine", "stress", "travel", "sick")
FEWEST_BUTTONS, BUTTONS, ON_THE_CARD, ON_A_PAGE = 8, 12, 5, 50
# What has just been done, by its key in the address. Only an entry's number goes there, since addresses are logged.
OUTCOMES = {"noted": "Noted", "known": "Already noted:", "saved": "Saved", "deleted": "The entry is deleted."}
GONE = "That entry is not in this journal: it may have been deleted."


def card(request: HttpRequest, who: Authorised, evening: date | None = None) -> dict[str, Any]:
    """For `athletes/journal.html`, as `journal`. With `evening`, it is about that day alone."""
    athlete, tags = who.athlete, _tags(who.athlete)
    entries = athlete.journal.order_by("-end_day", "-start_day", "-pk")
    listed = entries.filter(start_day__lte=evening, end_day__gte=evening) if evening else entries[:ON_THE_CARD]
    return {
        "athlete": athlete,
        "evening": evening,
        "tags": tags[:BUTTONS],
        "more_tags": tags[BUTTONS:],
        "entries": listed,
        "form": EntryForm(athlete, day=evening or athlete.today()),
        "back": _back(athlete, request.get_full_path()),
        **_outcome(request, athlete),
    }


def _tags(athlete: Athlete) -> list[str]:
    """The most recently used first, then starters while there are few."""
    used = athlete.journal.values("name").annotate(last=Max("edited_at")).order_by("-last", "name")
    by_key: dict[str, str] = {}
    for name in used.values_list("name", flat=True):
        by_key.setdefault(name_key(name), name)
    unused = [name for name in STARTERS if name not in by_key]
    return [*by_key.values(), *unused[: max(FEWEST_BUTTONS - len(by_key), 0)]]


def _outcome(request: HttpRequest, athlete: Athlete) -> dict[str, Any]:
    what, _, number = request.GET.get("journal", "").partition("-")
    entry = athlete.journal.filter(pk=number).first() if number.isdecimal() and len(number) < 19 else None
    if what not in OUTCOMES or not (entry or what == "deleted"):
        return {}
    # The next tag is most likely for the same day.
    is_yesterday = number == "yesterday" or (entry and what != "saved" and _is_of_yesterday(athlete, entry))
    return {"outcome": OUTCOMES[what], "entry": entry, "can_undo": what == "noted", "is_yesterday": is_yesterday}


def _is_of_yesterday(athlete: Athlete, entry: JournalEntry) -> bool:
    return entry.start_day == entry.end_day == athlete.today() - DAY


def _back(athlete: Athlete, address: str, outcome: str = "") -> str:
    """One of this athlete's pages, with no earlier outcome."""
    home = reverse("athlete", args=[athlete.pk])
    parts = urlsplit(address if address.startswith(home) and ".." not in address else home)
    query = QueryDict(parts.query, mutable=True)
    query.setlist("journal", [outcome] if outcome else [])
    return f"{parts.path}?{query.urlencode()}".rstrip("?")


def _asked_from(request: HttpRequest, athlete: Athlete, outcome: str = "") -> str:
    return _back(athlete, request.POST.get("back") or request.GET.get("back", ""), outcome)


def _done(request: HttpRequest, athlete: Athlete, outcome: str) -> HttpResponse:
    return redirect(f"{_asked_from(request, athlete, outcome)}#journal")


def _deleted(request: HttpRequest, athlete: Athlete, *, was_of_yesterday: bool) -> HttpResponse:
    return _done(request, athlete, "deleted-yesterday" if was_of_yesterday else "deleted")


def _form_page(
    request: HttpRequest, athlete: Athlete, form: EntryForm, entry: JournalEntry | None = None, status: int = 200
) -> HttpResponse:
    context = {"athlete": athlete, "form": form, "entry": entry, "back": _asked_from(request, athlete)}
    more = {"tags": _tags(athlete), "is_yesterday": bool(entry and _is_of_yesterday(athlete, entry))}
    return render(request, "athletes/journal_entry.html", context | more, status=status)


@about_athlete()
def page(request: HttpRequest, who: Authorised) -> HttpResponse:
    athlete = who.athlete
    if request.method != "POST":
        entries = athlete.journal.order_by("-end_day", "-start_day", "-pk")
        shown = Paginator(entries, ON_A_PAGE).get_page(request.GET.get("page"))
        context = {"athlete": athlete, "journal": card(request, who) | {"entries": shown, "page": shown}}
        return render(request, "athletes/journal_page.html", context)
    form = EntryForm(athlete, request.POST)
    if form.is_valid():
        with errors_on(form):
            entry, is_new = journal.add(athlete, *form.entered)
            return _done(request, athlete, f"{'noted' if is_new else 'known'}-{entry.pk}")
    return _form_page(request, athlete, form)


@about_athlete()
def edit(request: HttpRequest, who: Authorised, number: int) -> HttpResponse:
    athlete = who.athlete
    entry = athlete.journal.filter(pk=number).first()
    if "delete" in request.POST and not JournalEntry.objects.filter(pk=number).exists():
        # From a page that was drawn before it went. Only the button still knows its day.
        return _deleted(request, athlete, was_of_yesterday=request.POST["delete"] == "yesterday")
    if entry is None and ("delete" in request.POST or "tag" not in request.POST):
        return message_page(request, "No such entry", GONE, status=404, athlete=athlete)
    if entry and "delete" in request.POST:
        entry.delete()
        return _deleted(request, athlete, was_of_yesterday=_is_of_yesterday(athlete, entry))
    form = EntryForm(athlete, posted(request), **as_entered(entry) if entry else {})
    if entry and not form.is_valid():
        return _form_page(request, athlete, form, entry)
    if entry and journal.change(athlete, entry.pk, *form.entered):
        return _done(request, athlete, f"saved-{entry.pk}")
    form.add_error(None, f"{GONE} What you typed is below, and can be added as a new one.")
    return _form_page(request, athlete, form, status=404)
