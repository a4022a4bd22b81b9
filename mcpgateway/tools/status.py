from dataclasses import replace

from django.conf import settings

from mcpgateway import results
from mcpgateway.parameters import ATHLETE, OFFSET
from mcpgateway.registry import Call, Result, tool
from wearables.access import Authorised
from wearables.basics.advice import RESTART, unless_desktop
from wearables.basics.program import COMMAND
from wearables.providers.registry import providers
from wearables.queries import remedies, status
from wearables.sync import worker


@tool("Status", replace(ATHLETE, description="Only this one"), OFFSET)
def get_status(call: Call) -> Result:
    """Use first to learn the athletes' names and today's date, and when data seems missing or old: each
    source's state, coverage, last sync, and the fix for any fault."""
    everyone = [call.who] if call["athlete"] else call.access.everyone()
    offset = call["offset"] or 0
    result: Result = {"athletes": []}
    if settings.DESKTOP:
        result["pages"] = f"{settings.PUBLIC_URL}/"
    if not worker.is_alive():
        fix = unless_desktop(f"run `{COMMAND} sync --watch`", f"{RESTART} if this lasts")
        results.add_note(result, f"No sync worker is running, so data is not updated: {fix}.")
    return results.paged(result, "athletes", map(_athlete, everyone[offset:]), matched=len(everyone), offset=offset)


def _athlete(who: Authorised) -> Result:
    athlete = who.athlete
    connected = {connection.provider for connection in who.all_connections}
    absent = [name for name in providers() if name not in connected]
    notes = [remedies.unshared_note(who, name) for name in absent if who.is_withheld(name)]
    if not connected:
        notes = [remedies.unavailable(who, *absent)]
    connections = status.statuses(who)
    notes += status.silent_gaps(who, connections)
    if athlete.zone_is_fallback:
        page = f"on their page ({remedies.page_address(who)})"
        how = unless_desktop(f"with `{COMMAND} athlete edit NAME --timezone TZ`", page)
        notes.append(
            f"This time zone is only the server's fallback, so days may be cut at the wrong hour: set it {how}."
        )
    return results.compact(
        {
            "athlete": athlete.name,
            "display_name": athlete.display_name,
            "timezone": athlete.zone.key,
            "today": athlete.today(),
            "also_granted": sorted(who.categories),
            "connections": [_connection(who, each) for each in connections],
            "notes": notes,
        }
    )


def _connection(who: Authorised, each: status.ConnectionStatus) -> Result:
    coverage = {
        "first": each.extent.first_day,
        "last": each.extent.last_day,
        "days_with_data": each.extent.days,
        "history_complete": each.history_complete,
    }
    return results.compact(
        {
            "provider": each.connection.provider,
            "mode": "sandbox" if each.connection.sandbox else "live",
            "state": each.state,
            "coverage": results.compact(coverage) if each.connection in who.connections else None,
            "synced_at": who.athlete.local_minute(each.synced_at) if each.synced_at else None,
            "problems": each.problems,
        }
    )
