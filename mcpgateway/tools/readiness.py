"""One athlete's day against their own baseline."""

from mcpgateway import results, verdicts
from mcpgateway.parameters import ATHLETE, DATE
from mcpgateway.registry import Call, Result, tool
from wearables.basics.days import Span
from wearables.metrics import FITNESS, READINESS_SCORES
from wearables.queries import events, one_day, roles
from wearables.queries.gaps import Provenance

NO_PLAN = "The plan needs an Intervals.icu connection."
NO_TRAINING = "Fitness, form and the plan need an Intervals.icu connection. Workouts from elsewhere give the first two."


@tool("Training readiness", ATHLETE, DATE)
def get_training_readiness(call: Call) -> Result:
    """Use for "train hard or rest?" and "am I getting sick?": a verdict from last night, the week and
    sick or injured marks, with form and the day's plan."""
    who, day = call.who, call.day
    plan = None
    calendar = Provenance(notes=[NO_PLAN if roles.fitness_keeper(who.connections) else NO_TRAINING])
    if roles.playing(who, "calendar"):
        entries, calendar = events.overlapping(who, Span(day, day))
        plan = [verdicts.session(entry) for entry in entries if entry.outcome]
    verdict, provenance = one_day.judged(who, day)
    body = verdicts.of_day(verdict) | verdicts.values_on(who, day, [*FITNESS, "readiness_score"], provenance)
    provenance.add(calendar)
    if plan is not None:
        body["plan"] = plan
        if "form" not in body:
            provenance.notes.append(f"There are no fitness values for {day}.")
    return results.answer(who, body, provenance)


@tool("Explain a day", ATHLETE, DATE)
def explain_day(call: Call) -> Result:
    """Use for "why was that day bad?": what was unusual in the night before it, what stayed normal, and the
    training, tags, travel and cycle phase that preceded it."""
    who, day = call.who, call.day
    verdict, provenance = one_day.judged(who, day)
    body = verdicts.of_day(verdict) | verdicts.values_on(
        who, day, ["readiness_score", "sleep_score", "bedtime", "form", *READINESS_SCORES], provenance
    )
    scores = {key: body.pop(key) for key in READINESS_SCORES if key in body}
    body |= results.compact({"weak_readiness_contributors": one_day.weakest(scores)})
    body |= verdicts.lead_up(who, one_day.lead_up(who, day, provenance))
    provenance.notes.append("What came before is listed as context. analyze_effect tests whether it usually matters.")
    return results.answer(who, body, provenance)
