from mcpgateway import results
from mcpgateway.parameters import ATHLETE, OFFSET, RAW, date_range
from mcpgateway.registry import Call, Result, tool
from mcpgateway.tools import raw
from wearables.access import Authorised
from wearables.models import JournalEntry
from wearables.queries import tags

COLUMNS = ("day", "kind", "name", "comment", "start", "end", "source")


def _row(who: Authorised, tag: tags.Logged) -> list[str]:
    last_day = "" if tag.end_day == tag.start_day else str(tag.end_day or "ongoing")
    return [str(tag.start_day), tag.kind, tag.name, tags.comment_of(who, tag), tag.start_time, tag.end_time or last_day]


@tool("Tags", ATHLETE, *date_range(30), RAW, OFFSET)
def get_tags(call: Call) -> Result:
    """Use for what the athlete logged: tags and journal entries (alcohol, travel, illness), guided sessions
    and rest mode that overlap the range."""
    offset = call["offset"] or 0
    if call["raw"]:
        return raw.of_tags(call)
    who, span = call.who, call.past_span
    provenance = tags.refreshed(who, span)
    matched = tags.count_in(who, span)
    if not matched:
        provenance.notes.append("No tag, session or rest mode is stored for this range.")
    names_sources = len(provenance.sources) > 1 or JournalEntry.SOURCE in provenance.sources
    found = tags.stored_in(who, span, most=min(offset + 500, matched))[offset:]
    rows = ([*_row(who, tag), tags.source_of(who, tag) if names_sources else ""] for tag in found)
    table = results.table(COLUMNS, rows)
    result = results.answer(who, {"period": results.period(span), **table}, provenance)
    return results.paged(result, "rows", table["rows"], matched=matched, offset=offset)
