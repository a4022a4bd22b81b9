"""Notes and figures as a page writes them."""

import re
from collections.abc import Iterable

from django.utils.text import camel_case_to_spaces, capfirst

from wearables.analysis.shown import shown
from wearables.metrics import CATALOGUE, Metric

_TOOL = r"\b(?:get|list|analyze|explain)_[a-z_]+"
_ADVICE = re.compile(rf"[:,;] [^.:;]*{_TOOL}[^.]*|(?:^|(?<=\. ))[^.:;]*{_TOOL}[^.]*\. ?")
_KEY = re.compile(r"\b(?:[a-z0-9]+(?:_[a-z0-9]+)+|ctl|atl)\b")
# By verdict: the words of its summary that only repeat its headline, and what takes their place.
_REPEATS = {
    "unwell": {"Unwell: ": ""},
    "watch": {"Bears watching: ": "", "The week bears watching: ": "In the week: "},
    "unknown": {", so recovery cannot be judged": ""},
    "no_sign_of_strain": {
        "No sign of strain against": "The night and the week were held against",
        ", in the night or the week": "",
    },
}
_AS_CHARTED = {"ctl": "fitness", "atl": "fatigue"}


def for_people(notes: Iterable[str], *, keeps_keys: bool = False) -> list[str]:
    """Notes are written for assistants too. A page has no use for advice on which tool to call."""
    plain = (_ADVICE.sub("", note).strip() for note in notes)
    named = (note if keeps_keys else _KEY.sub(_label, note) for note in plain)
    return list(dict.fromkeys(note if keeps_keys else capfirst(note) for note in named if note))


def _label(key: re.Match[str]) -> str:
    return _AS_CHARTED.get(key[0]) or (f"“{CATALOGUE[key[0]].label}”" if key[0] in CATALOGUE else key[0])


def under_headline(recovery: str, summary: str) -> str:
    for repeated, instead in _REPEATS.get(recovery, {}).items():
        summary = summary.replace(repeated, instead, 1)
    return capfirst(re.sub(r"^There is no night for [\d-]+\. ?", "", summary))


def hours(value: float) -> str:
    return "{}h {:02}m".format(*divmod(round(value * 60), 60))


def unit_of(metric: Metric) -> str:
    return "" if metric.unit in ("score", metric.key) or not metric.unit[:1].strip("-0123456789") else metric.unit


def with_unit(metric: Metric, value: float) -> str:
    return f"{shown(metric, value)} {unit_of(metric)}".strip()


def sport_name(sport: str) -> str:
    return camel_case_to_spaces(sport).capitalize()
