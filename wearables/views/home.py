from typing import cast

from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from wearables.access import authorise
from wearables.models import User
from wearables.queries.status import statuses


@never_cache
@login_required
def home(request: HttpRequest) -> HttpResponse:
    access = authorise(cast(User, request.user), Q(), (), for_assistant=False)
    return render(request, "home.html", {"roster": [(who.athlete, statuses(who)) for who in access.athletes]})
