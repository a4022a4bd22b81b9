from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from mcpgateway.access_log import entries_for, expire_entries
from oauthserver.models import Grant
from wearables.models import Athlete, User
from wearables.views.guards import signed_in


@signed_in
def access_log(request: HttpRequest, user: User) -> HttpResponse:
    expire_entries()
    entries = entries_for(user).select_related("athlete", "user").order_by("-at", "-pk")
    page = Paginator(entries, 50).get_page(request.GET.get("page"))
    reading_me = set(Grant.objects.filter(athletes__user=user).values_list("pk", flat=True))
    zone = (Athlete.objects.filter(user=user).first() or Athlete()).zone
    rows = [
        {
            "entry": entry,
            "when": f"{entry.at.astimezone(zone):%d %b %H:%M}",
            "can_cut_off": entry.athlete.user_id == user.pk and entry.grant_id in reading_me,
        }
        for entry in page
    ]
    return render(request, "access_log.html", {"page": page, "rows": rows, "zone": zone.key})
