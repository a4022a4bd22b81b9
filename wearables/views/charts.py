"""The range of a page, and charts as PNG at addresses that no page uses itself."""

from functools import partial

from django.http import Http404, HttpRequest, HttpResponse

from wearables.access import Authorised
from wearables.basics import concurrency, lazy
from wearables.basics.days import Span
from wearables.basics.errors import UserError
from wearables.charts.daily import load_chart, metric_chart
from wearables.queries import charts, extent
from wearables.views.guards import about_athlete

ALL, USUAL_RANGE, SHORTEST_DAYS = "all", "90", 30
NARROW = 560
RANGES = {"30": "30 days", USUAL_RANGE: "90 days", "365": "1 year", "1825": "5 years", ALL: "All"}
CHARTS = {
    "sleep": ("total_h",),
    "hrv": ("avg_hrv", "hrv_sdnn"),
    "sdnn": ("hrv_sdnn",),
    "fitness": ("form_pct", "form"),
}


def chosen_range(request: HttpRequest, who: Authorised) -> tuple[str, Span]:
    """Unless one is asked for, the usual range, or all if that would be empty."""
    today, chosen = who.athlete.today(), request.GET.get("days", "")
    if chosen not in RANGES:
        chosen = USUAL_RANGE if extent.last_day(who) in Span.ending(today, int(USUAL_RANGE)) else ALL
    if chosen != ALL:
        return chosen, Span.ending(today, int(chosen))
    shortest = Span.ending(extent.last_day(who), SHORTEST_DAYS)
    return chosen, Span(min(extent.first_day(who), shortest.start), shortest.end)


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
