from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from mcpgateway.access_log import entries_for, expire_entries
from mcpgateway.models import AccessEntry
from oauthserver import grants
from wearables.access import visible_to
from wearables.models import User
from wearables.storage import spool
from wearables.views.guards import signed_in


@signed_in
def access_log(request: HttpRequest, user: User) -> HttpResponse:
    spool.flush()
    expire_entries()
    entries = entries_for(user).select_related("user").order_by("-at", "-pk")
    page = Paginator(entries, 50).get_page(request.GET.get("page"))
    # Only these are named, so an outsider reads exactly as a name that nobody has.
    visible = {athlete.pk: athlete for athlete in visible_to(user)}
    reading_me = {
        grants.assistant_of(grant.user_id, str(grant)): grant for grant in grants.standing().filter(athletes__user=user)
    }
    zone = grants.zone_of(user)
    rows = []
    for entry in page:
        about = visible.get(entry.athlete_id or entry.outsider_id or 0)
        can_cut_off = about and about.user_id == user.pk and entry.grant_id
        rows.append(
            {
                "entry": entry,
                "about": about,
                "owner": _owner(entry, user),
                "when": f"{entry.at.astimezone(zone):%Y-%m-%d %H:%M}",
                "to_cut_off": can_cut_off and reading_me.get(grants.assistant_of(entry.user_id, entry.assistant)),
            }
        )
    return render(request, "access_log.html", {"page": page, "rows": rows, "zone": str(zone)})


def _owner(entry: AccessEntry, viewer: User) -> str:
    """Empty only for the viewer's own assistants."""
    if entry.user_id is None:
        return "the operator"
    if entry.user is None:
        return "a deleted account"
    return "" if entry.user == viewer else entry.user.username
