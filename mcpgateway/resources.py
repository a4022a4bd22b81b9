"""Resources: today, yesterday and the week, as `get_metrics` would give them."""

from urllib.parse import quote, unquote

import mcp_types as types

from mcpgateway.registry import Result
from mcpgateway.tables import daily_table
from mcpgateway.tools.daily import SCORES
from wearables.access import Access, Authorised
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.queries import daily, stand_ins

MIME_TYPE = "application/json"
METRICS = (*SCORES, "total_h", "avg_hrv", "lowest_hr", "temp_deviation_c", "steps")
# Each period's days before today, and its length.
PERIODS = {"today": (0, 1), "yesterday": (1, 1), "week": (0, 7)}
DESCRIPTION = "Scores, sleep, HRV and steps"

TEMPLATES = [
    types.ResourceTemplate(
        uri_template=f"wearables://{{athlete}}/{period}",
        name=period,
        description=DESCRIPTION,
        mime_type=MIME_TYPE,
    )
    for period in PERIODS
]


def listing(access: Access) -> list[types.Resource]:
    names = {f"oura://{period}": period for period in PERIODS if len(access.athletes) == 1} | {
        f"wearables://{quote(who.athlete.name, safe='')}/{period}": f"{who.athlete}: {period}"
        for who in access.athletes
        for period in PERIODS
    }
    return [
        types.Resource(uri=uri, name=name, description=DESCRIPTION, mime_type=MIME_TYPE) for uri, name in names.items()
    ]


def read(access: Access, uri: str) -> Result:
    who, period = _locate(access, uri)
    days_ago, length = PERIODS[period]
    span = Span.ending(who.athlete.today() - days_ago * DAY, length)
    return daily_table(who, daily.load(who, stand_ins.as_measured(who, METRICS), span), "day")


def _parts(uri: str) -> tuple[str, str, str]:
    scheme, _, path = uri.partition("://")
    name, _, period = path.rstrip("/").rpartition("/")
    return scheme, unquote(name), period


def athlete_named_in(uri: str) -> str | None:
    return _parts(uri)[1] or None


def _locate(access: Access, uri: str) -> tuple[Authorised, str]:
    scheme, name, period = _parts(uri)
    if period in PERIODS and scheme == "wearables" and name:
        return access.pick(name), period
    if period in PERIODS and scheme == "oura" and not name:
        if len(access.athletes) > 1:
            raise UserError(f"This grant holds several athletes: read wearables://NAME/{period} instead.")
        return access.pick(None), period
    raise UserError("Unknown resource: read wearables://NAME/today, /yesterday or /week.")
