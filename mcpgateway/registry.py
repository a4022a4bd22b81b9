"""What a tool is, and the list of them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from mcpgateway.dates import EVER, read_date, read_span
from mcpgateway.parameters import Parameter
from wearables.access import Access, Authorised
from wearables.analysis.filtering import parse_where
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.basics.text import name_key
from wearables.charts.description import Chart
from wearables.queries import extent

Result = dict[str, Any]
_DATE_KEYS = ("day", "date", "start", "month", "year")


@dataclass(frozen=True)
class Illustrated:
    chart: Chart
    figures: Result
    """The picture's key figures, since some clients never show images to the model."""


@dataclass(frozen=True)
class Viewed:
    figures: Result
    extras: Result
    """For the view in the chat. Some hosts show them to the model, so they obey sharing as the figures do."""


Answer = Result | Illustrated | Viewed


@dataclass(frozen=True)
class Call:
    access: Access
    arguments: dict[str, Any]
    sent: frozenset[str] = frozenset()
    """The arguments that were given, as against left to their defaults."""
    notes: list[str] = field(default_factory=list)
    """How the arguments were read. These join the result's notes."""

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    @cached_property
    def who(self) -> Authorised:
        who = self.access.pick(self["athlete"])
        if self["athlete"] and name_key(self["athlete"]) != who.athlete.name_key:
            self.notes.append(f"That name is the display name of {who.athlete}.")
        return who

    @cached_property
    def start(self) -> str | None:
        """`start_date`, or the first day on record for "ever", and where only a filter says which dates."""
        start: str | None = self["start_date"]
        is_dated_by_filter = self.sent.isdisjoint({"days_back", "start_date"}) and self._filter_names_a_year
        if not (is_dated_by_filter or (start and start.lower() in EVER)):
            return start
        self.notes.extend(extent.unfinished_notes(self.who))
        return str(extent.first_day(self.who))

    @property
    def _filter_names_a_year(self) -> bool:
        terms = parse_where(self["where"]) if "where" in self.sent else []
        values = [value for term in terms if term.key.lower() in _DATE_KEYS for value in term.values]
        return any(value[:4].isdecimal() and len(value) >= 4 for value in values)

    @cached_property
    def span(self) -> Span:
        span = read_span(self.who.athlete.today(), self["days_back"], self.start, self["end_date"])
        if "days_back" in self.sent and span.days != self["days_back"]:
            self.notes.append(f"days_back is ignored, since the dates set the range: {span}.")
        is_default = not {"days_back", "start_date"} & self.sent and span.days == self["days_back"]
        if is_default and {"where", "sort"} & self.sent:
            self.notes.append(f"Only {span.days} days were searched: for all history pass start_date=ever.")
        return span

    @cached_property
    def day(self) -> date:
        today = self.who.athlete.today()
        day = read_date("date", self["date"] or "today", today)
        if day > today:
            raise UserError(f"That date is in the future: for {self.who.athlete}, today is {today}.")
        return day

    @cached_property
    def past_span(self) -> Span:
        """For measurements, which end today."""
        today = self.who.athlete.today()
        if self.span.start > today:
            raise UserError(f"That range is in the future: for {self.who.athlete}, today is {today}.")
        if self.span.end > today:
            self.notes.append(f"The range ends today, {today}: nothing later has been measured.")
        return Span(self.span.start, min(self.span.end, today))


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    description: str
    parameters: tuple[Parameter, ...]
    run: Callable[[Call], Answer]

    @property
    def draws(self) -> bool:
        return self.name.endswith("_chart")

    @property
    def opens_view(self) -> bool:
        return self.draws or self.name in ("get_night", "get_roster")

    @cached_property
    def input_schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {
            "type": "object",
            "properties": {p.name: p.schema() for p in self.parameters},
        }
        if required := [parameter.name for parameter in self.parameters if parameter.required]:
            schema["required"] = required
        return schema


def tool(title: str, *parameters: Parameter) -> Callable[[Callable[[Call], Answer]], Tool]:
    """The function's name and docstring become the tool's name and description."""

    def define(run: Callable[[Call], Answer]) -> Tool:
        return Tool(run.__name__, title, " ".join((run.__doc__ or "").split()), parameters, run)

    return define
