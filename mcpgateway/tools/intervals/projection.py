from dataclasses import dataclass
from datetime import date

from mcpgateway import results
from mcpgateway.dates import read_date
from mcpgateway.parameters import ATHLETE, Parameter
from mcpgateway.registry import Call, Result, tool
from mcpgateway.results import rounded
from wearables.analysis.fitness import Pair
from wearables.analysis.possible import MOST_LOAD_A_DAY
from wearables.basics.days import DAY, Span
from wearables.basics.errors import UserError
from wearables.basics.text import counted
from wearables.models import Event
from wearables.providers.intervals.queries import projection, true_fitness
from wearables.providers.intervals.queries.projection import MOST_DAYS, Course, Outlook
from wearables.queries import events
from wearables.queries.events import Entry

DEFAULT_DAYS = 28
MOST_RACES = 8
NOTABLE_GAP = 0.5


@tool(
    "What if",
    ATHLETE,
    Parameter("end_date", description="Default: next race"),
    Parameter("loads", "array", "Daily from tomorrow; last repeats", items="number", bounds=(0, MOST_LOAD_A_DAY)),
    Parameter("scale_pct", "number", "Of the plan", bounds=(0, 500)),
    Parameter("days", "integer", "Then the plan resumes", bounds=(1, MOST_DAYS)),
)
def project_fitness(call: Call) -> Result:
    """Use for what if, or a taper: fitness and form by day and on race morning, beside the plan's."""
    if call["loads"] and call["scale_pct"] is not None:
        raise UserError("loads replaces the plan and scale_pct scales it: send only one.")
    who, today = call.who, call.who.athlete.today()
    ahead = projection.races_ahead(who)
    shown = Span(today + DAY, _end(call, today, ahead))
    races = _races_to_report(call, ahead, shown.end)
    outlook = projection.outlook(who, max([shown.end, *(race.event.start_day for race in races)]))
    changed = Span(shown.start, today + call["days"] * DAY) if call["days"] else shown
    plan = outlook.plan()
    course, scenario = _scenario(call, outlook, changed)
    outlook.provenance.notes += _notes(call, outlook, plan, changed, shown)
    body = {"period": results.period(shown), "scenario": scenario} | _Figures(outlook, plan, course).of(shown, races)
    result = results.answer(who, results.compact(body), outlook.provenance)
    return results.keep_latest(result, lambda dropped: f"For the rest, pass end_date={dropped[0]}.")


@dataclass(frozen=True)
class _Figures:
    outlook: Outlook
    plan: Course
    scenario: Course | None

    def of(self, shown: Span, races: list[Entry]) -> Result:
        return {
            "today": _values(self.outlook.now, self.outlook),
            "races": [self._race(race.event) for race in races],
            "end": {"day": shown.end} | self._on(shown.end) | self._on(shown.end - DAY, "morning_"),
            **results.table_of([{"day": day} | self._loads(day) | self._on(day) for day in shown]),
        }

    def _on(self, day: date, prefix: str = "") -> Result:
        own = _values((self.scenario or self.plan).states[day], self.outlook, prefix)
        return own | (_values(self.plan.states[day], self.outlook, f"plan_{prefix}") if self.scenario else {})

    def _loads(self, day: date) -> Result:
        courses = {"load": self.scenario, "plan_load": self.plan} if self.scenario else {"load": self.plan}
        return {key: rounded(course.loads.get(day, Pair()).atl) for key, course in courses.items()}

    def _race(self, race: Event) -> Result:
        eve = race.start_day - DAY
        figures = {"day": race.start_day, "name": race.name, "category": race.category} | self._on(eve, "morning_")
        if self.scenario:
            figures["morning_form_vs_plan"] = rounded(self.scenario.states[eve].form - self.plan.states[eve].form, 1)
        return figures


def _end(call: Call, today: date, races: list[Entry]) -> date:
    if call["end_date"]:
        end = read_date("end_date", call["end_date"], today, ahead=True)
        if not today < end <= today + MOST_DAYS * DAY:
            raise UserError(
                f"end_date must be from {today + DAY} to {today + MOST_DAYS * DAY}: for the past, use get_wellness."
            )
        return end
    given = today + max(call["days"] or 0, len(call["loads"] or ())) * DAY
    if not races:
        call.notes.append("The calendar has no race in the coming year. For another day, pass end_date.")
        return max(given, today + DEFAULT_DAYS * DAY)
    call.notes.append(f"No end_date was given, so this runs at least to the next race, on {races[0].event.start_day}.")
    return max(given, races[0].event.start_day)


def _races_to_report(call: Call, ahead: list[Entry], end: date) -> list[Entry]:
    """Those in the range, the next race, and the next of the first priority."""
    main = next((race for race in ahead if race.event.category == events.RACES[0]), None)
    within = [race for race in ahead if race.event.start_day <= end]
    if len(within) > MOST_RACES:
        call.notes.append(f"Of {len(within)} races in the range, races lists the first {MOST_RACES} and the A race.")
    return [race for race in ahead if race in within[:MOST_RACES] or race is ahead[0] or race is main]


def _scenario(call: Call, outlook: Outlook, changed: Span) -> tuple[Course | None, str]:
    then = ", then the plan" if changed.end < outlook.span.end else ""
    if call["loads"]:
        return outlook.with_loads(call["loads"], changed), f"The given loads replace the plan for {changed}{then}"
    if call["scale_pct"] is not None:
        text = f"Workouts at {call['scale_pct']:g}% of their planned load for {changed}{then}. Races keep their load"
        return outlook.scaled(call["scale_pct"] / 100, changed), text
    ignored = ", so days is ignored" if call["days"] else ""
    call.notes.append(f"Neither loads nor scale_pct was given{ignored}: these are the plan's values.")
    return None, "The plan as it stands"


def _values(state: Pair, outlook: Outlook, prefix: str = "") -> Result:
    values = {"ctl": rounded(state.ctl, 1), "atl": rounded(state.atl, 1), "form": rounded(state.form, 1)}
    if outlook.as_percent:
        values["form_pct"] = rounded(true_fitness.percent(state.ctl, state.form))
    return {prefix + key: value for key, value in values.items()}


def _notes(call: Call, outlook: Outlook, plan: Course, changed: Span, shown: Span) -> list[str]:
    today, last = outlook.span.start, outlook.span.end
    notes = [
        "All are projections. ctl, atl and form are at the end of the day, after its load. morning_form is before "
        "it: quote that for freshness at a race."
    ]
    if to_do := [entry for entry in outlook.sessions if entry.event.start_day == today]:
        notes.append(
            f"Today's plan has {counted(len(to_do), 'session')} still to do, with a load of "
            f"{sum(entry.load or 0 for entry in to_do):.0f}. The projections assume that it is done in full; "
            "the values under today count completed load only."
        )
    if outlook.has_stub_today:
        notes.append("An activity of today is withheld, so its load is unknown and form may be too high.")
    workouts = [entry for entry in outlook.sessions if entry.event.category not in events.RACES]
    days = [entry.event.start_day for entry in workouts if entry.event.start_day > today]
    if not days:
        notes.append(f"No workout is planned from tomorrow to {last}, so the plan's values are those of rest.")
    elif max(days) < last and not outlook.plan_goes_on:
        notes.append(f"The plan's workouts end on {max(days)}: from then to {last} it counts as rest, races apart.")
    if call["scale_pct"] is not None and not any(e.load and e.event.start_day in changed for e in workouts):
        notes.append(f"No workout with a load is planned for {changed}, so scale_pct changes nothing: pass loads.")
    if unscored := sum(entry.event.load is None for entry in outlook.sessions):
        notes.append(f"{counted(unscored, 'planned session has', 'planned sessions have')} no load, and count as rest.")
    if len(call["loads"] or ()) > (used := min(changed.days, (last - today).days)):
        notes.append(f"Only the first {used} of the {len(call['loads'])} loads are used.")
    if last > shown.end:
        notes.append(f"The rows end on {shown.end}, and races also looks beyond that.")
    own = outlook.from_calendar().states
    if (gap := max(abs(own[day].form - plan.states[day].form) for day in own)) > NOTABLE_GAP:
        notes.append(
            f"The plan's values are Intervals.icu's, and its form is up to {gap:.1f} from what the calendar's loads "
            "give. A projection from loads rests on those loads alone."
        )
    return notes + ([true_fitness.PERCENT_NOTE] if outlook.as_percent else [])
