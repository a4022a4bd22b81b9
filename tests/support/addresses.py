"""Every address of the server, filled in for one athlete, so that a new page cannot be left out of a walk."""

import re

from django.urls import URLResolver, get_resolver

from oauthserver.models import Grant


def every_route(patterns=None, prefix="/"):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern).lstrip("^").rstrip("$")
        yield from every_route(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def addresses(person, coach):
    for route in every_route():
        ids = {"connection": person.connection.pk, "user": coach.pk, "assistants": Grant.objects.get().pk}
        pk = next((pk for word, pk in ids.items() if re.search(f"/{word}s?/", route)), person.athlete.pk)
        path = re.sub(r"<(int:pk|path:object_id)>", str(pk), route)
        path = path.replace("<slug:provider>", "oura").replace("<slug:name>", "sleep").replace("<str:secret>", "wrong")
        path = path.replace("<str:day>", str(person.athlete.today())).replace("<path:activity_id>", "latest")
        numbered = person.athlete.tasks if route.startswith("/tasks/") else person.athlete.imports
        path = path.replace("<int:number>", str(numbered.last().pk))
        path = re.sub(r"<path:content_type_id>", "1", path).replace("(?P<app_label>wearables)", "wearables")
        yield path.replace("(?:/mcp)?", "").replace("/?", "").replace("\\.", ".").replace("(?P<url>.*)", "x")
    for model in ("athlete", "connection", "user"):
        yield from (
            f"/admin/wearables/{model}/?{query}" for query in ("q=rivate", "name__startswith=p", "password__gt=a")
        )
    for model, field in (("connection", "athlete"), ("athlete", "coaches")):
        yield f"/admin/autocomplete/?app_label=wearables&model_name={model}&field_name={field}"
