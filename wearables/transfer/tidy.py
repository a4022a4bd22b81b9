"""An athlete's figures as tidy tables, for spreadsheets and statistics."""

from collections.abc import Iterator
from datetime import date

from wearables.access import Authorised
from wearables.basics.days import Span
from wearables.metrics import guest_key, metric_for
from wearables.models import Activity, Tag
from wearables.queries import feeds, scoring

Table = Iterator[list[object]]

ACTIVITY_FIELDS = (
    *("remote_id", "day", "start_local", "sport", "name", "elapsed_s", "moving_s", "distance_m", "kcal", "load"),
    *("intensity_pct", "avg_watts", "avg_hr", "speed_mps", "device"),
)
TAG_FIELDS = ("kind", "name", "comment", "start_day", "end_day", "start_time", "end_time")


def as_text(cell: object) -> object:
    """A spreadsheet runs text that starts with one of these as a formula. Numbers are left as they are."""
    is_formula = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@", "＝", "＋", "－", "＠"))
    return f"'{cell}" if is_formula else cell


def daily_metrics(who: Authorised) -> Table:
    yield ["day", "source", "metric", "value", "unit"]
    ever = Span(date(1900, 1, 1), who.athlete.today())
    for feed in feeds.ranked(who, ever):
        for day, values in feeds.visible_days(who, feed, ever).items():
            for key, value in sorted(values.items()):
                metric = metric_for(key)
                if not metric.is_listed:
                    continue
                if metric.aggregation == "clock":
                    value = "{:02}:{:02}".format(*divmod(int(value), 60))
                elif not isinstance(value, str):
                    value = int(value) if value == int(value) else round(value, 4)
                yield [day, guest_key(feed.connection.source, feed.guest), key, value, metric.unit]


def activities(who: Authorised) -> Table:
    yield ["source", "id", *ACTIVITY_FIELDS[1:], "withheld", "ignored", "load_basis"]
    for connection in who.connections:
        rows = Activity.objects.filter(connection=connection).order_by("start_local", "remote_id")
        scoring.score(who, found := list(rows))
        for each in found:
            cells = [getattr(each, name) for name in (*ACTIVITY_FIELDS, "is_stub")]
            yield [connection.source, *cells, " ".join(each.ignored), scoring.basis_of(each)]


def tags(who: Authorised) -> Table:
    yield ["source", *TAG_FIELDS]
    for connection in who.connections:
        rows = Tag.objects.filter(connection=connection).order_by("start_day", "start_time", "kind", "name")
        yield from ([connection.source, *row] for row in rows.values_list(*TAG_FIELDS))
    for entry in who.athlete.journal.order_by("start_day", "pk"):
        yield [entry.SOURCE, *(getattr(entry, name) for name in TAG_FIELDS)]
