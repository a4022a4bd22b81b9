from mcpgateway import results
from mcpgateway.parameters import ATHLETE, OFFSET, RAW, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.tools import raw
from wearables.access import Authorised
from wearables.models import Tag
from wearables.queries import tags

COLUMNS = ("day", "kind", "name", "comment", "start", "end")


def _row(who: Authorised, tag: Tag) -> list[str]:
    last_day = "" if tag.end_day == tag.start_day else str(tag.end_day or "ongoing")
    return [str(tag.start_day), tag.kind, tag.name, tags.comment_of(who, tag), tag.start_time, tag.end_time or last_day]


@tool("Tags", ATHLETE, *date_range(30), RAW, OFFSET)
def get_tags(call: Call) -> Result:
    """Use for what the athlete logged: tags and journal answers (alcohol, travel, illness), guided sessions
    and rest mode that overlap the range."""
    offset = call["offset"] or 0
    if call["raw"]:
        return raw.of_tags(call)
    found, provenance = tags.overlapping(call.who, call.past_span)
    if not found.exists():
        provenance.notes.append("No tag, session or rest mode is stored for this range.")
    table = results.table(COLUMNS, (_row(call.who, tag) for tag in found[offset : offset + 500]))
    result = results.answer(call.who, {"period": results.period(call.past_span), **table}, provenance)
    return results.paged(result, "rows", table["rows"], matched=found.count(), offset=offset)
