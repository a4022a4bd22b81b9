"""Charts as PNG, at addresses that no page uses itself."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse

from wearables.access import Authorised
from wearables.basics import concurrency, lazy
from wearables.basics.errors import UserError
from wearables.charts.daily import load_chart, metric_chart
from wearables.queries import charts
from wearables.views.guards import about_athlete
from wearables.views.ranges import chosen_range

NARROW = 560
CHARTS = {
    "sleep": ("total_h",),
    "hrv": ("avg_hrv", "hrv_sdnn"),
    "sdnn": ("hrv_sdnn",),
    "fitness": ("form_pct", "form"),
}


@about_athlete()
def chart(request: HttpRequest, who: Authorised, name: str) -> HttpResponse:
    with lazy.importing:
        from wearables.charts import picture

    if name not in CHARTS:
        raise Http404
    (_, span), width = chosen_range(request, who), NARROW if "narrow" in request.GET else picture.WIDTH
    try:
        _, panels = charts.metric_panels(who, CHARTS[name], span)
    except UserError:
        panels = []
    if not panels:
        raise Http404
    try:
        with concurrency.CHARTS.taken_by(who.user):
            is_fitness = name == "fitness"
            described = (
                load_chart(who, charts.fitness(who, span)) if is_fitness else metric_chart(who, span, panels[:1])
            )
            png = concurrency.DRAWING.add(partial(picture.png, described, who.athlete.name, width)).result()
    except concurrency.Busy as refusal:
        return HttpResponse(str(refusal), "text/plain", status=429, headers={"Retry-After": "2"})
    return HttpResponse(png, content_type="image/png")
