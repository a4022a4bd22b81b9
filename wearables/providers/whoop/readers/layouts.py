"""The columns of the four files. Each is known by a column that the others lack."""

from wearables.transfer.tables.rows import Layout, layout

FIRST_COLUMN = "cyclestarttime"
_SLEEP_TIMES = "sleeponset=start wakeonset=end"
_SLEEP_SHARES = "sleepperformance=performance_pct sleepefficiency=efficiency_pct"
_SLEEP_FIGURES = (
    "respiratoryraterpm=breaths asleepdurationmin=asleep_min inbeddurationmin=in_bed_min "
    "lightsleepdurationmin=light_min deepswsdurationmin=deep_min remdurationmin=rem_min awakedurationmin=awake_min"
)


def _layout(name: str, needs: str, *, clock_time: str = "", text: str = "", **others: str) -> Layout:
    times = f"{FIRST_COLUMN}=cycle_start {clock_time}"
    vital = "start end is_yes"
    return layout(
        name, "cycle_start", f"zone {needs}", vital, clock_time=times, text=f"cycletimezone=zone {text}", **others
    )


CYCLES = _layout(
    "physiological_cycles.csv",
    "start end",
    clock_time=f"{_SLEEP_TIMES} cycleendtime=cycle_end",
    small=f"{_SLEEP_FIGURES} restingheartratebpm=resting_hr daystrain=strain "
    "heartratevariabilityms=hrv_ms skintempcelsius=skin_temp_c",
    percent=f"{_SLEEP_SHARES} recoveryscore=recovery_pct bloodoxygen=spo2_pct",
    whole="energyburnedcal=kcal",
)
SLEEPS = _layout(
    "sleeps.csv", "start end", clock_time=_SLEEP_TIMES, small=_SLEEP_FIGURES, percent=_SLEEP_SHARES, answer="nap=is_nap"
)
WORKOUTS = _layout(
    "workouts.csv",
    "start end name",
    clock_time="workoutstarttime=start workoutendtime=end",
    text="activityname=name",
    small="activitystrain=strain maxhrbpm=max_hr averagehrbpm=avg_hr",
    whole="energyburnedcal=kcal",
    large="distancemeters=distance_m altitudegainmeters=climb_m",
)
JOURNAL = _layout(
    "journal_entries.csv", "question is_yes", text="questiontext=question notes", answer="answeredyes=is_yes"
)
HEADINGS = {
    **{"cyclestarttime": "Cycle start time", "cycletimezone": "Cycle timezone", "activityname": "Activity name"},
    **{"sleeponset": "Sleep onset", "wakeonset": "Wake onset", "questiontext": "Question text"},
    **{"workoutstarttime": "Workout start time", "workoutendtime": "Workout end time", "answeredyes": "Answered yes"},
}


def layout_of(columns: set[str]) -> Layout:
    for found, marks in (
        (JOURNAL, {"questiontext", "answeredyes"}),
        (WORKOUTS, {"workoutstarttime", "activityname"}),
        (CYCLES, CYCLES.fields.keys() - SLEEPS.fields.keys() - {"cycleendtime"}),
    ):
        if columns & marks:
            return found
    return SLEEPS


def lacking(found: Layout, columns: set[str]) -> list[str]:
    needed = (found.day_field, *found.needs)
    return [HEADINGS[key] for key, (name, _) in found.fields.items() if name in needed and key not in columns]
