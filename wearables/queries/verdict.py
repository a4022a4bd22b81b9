"""How an athlete stands on a day, from the night, the week and the marks. Tools and pages all give this verdict."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from wearables.access import Authorised
from wearables.analysis import week
from wearables.analysis.baseline import FEWEST_DAYS
from wearables.analysis.rolling import WEEK
from wearables.basics.days import Span
from wearables.basics.text import counted
from wearables.queries import readiness
from wearables.queries.derived import DERIVED
from wearables.queries.marks import Mark, unwell_in
from wearables.queries.series import Daily, Stretch

Recovery = Literal["unwell", "strained", "watch", "unknown", "no_sign_of_strain"]

# What the athlete can rate from 1 to 4, with the words for 3 and 4.
RATINGS = {
    "injury": ("injury as poor", "injury as injured"),
    "fatigue_rating": ("fatigue as high", "fatigue as extreme"),
    "soreness": ("soreness as high", "soreness as extreme"),
}
DAY_KEYS = ("form", *RATINGS)
POOR_RATING, WORST_RATING = 3, 4
DEEP_FATIGUE_FORM = -30
HEAVY_DEBT_H = 10
FLAGGED_DAYS_OF_A_BAD_WEEK = 3
FEWEST_NIGHTS_OF_A_WEEK = 3


@dataclass(frozen=True)
class Verdict:
    day: date
    nights: list[readiness.Night]
    """One for each of the seven days that end on `day`. A night that is missing has no signals."""
    latest_night: date | None
    hrv: week.WeeklyHrv | None
    sleep_debt_h: float | None
    """Both are as of `latest_night`, if that is in the week."""
    sleep_need_h: float
    marks: list[Mark]
    """Those that touch the week."""
    ratings: dict[str, float]
    form: float | None
    form_unit: str
    """Form is as the athlete reads it: in load, or as a percentage of fitness."""
    new_device: Stretch | None = None
    """The one that is in use, if it followed another within the history."""

    @property
    def night(self) -> readiness.Night:
        return self.nights[-1]

    @property
    def judged_nights(self) -> int:
        return sum(night.is_judged for night in self.nights)

    @property
    def flagged_days(self) -> list[date]:
        return [night.day for night in self.nights if night.assessment.is_flagged]

    @property
    def marks_today(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.covers(self.day)]

    @property
    def unwell(self) -> list[str]:
        said = [mark.words for mark in self.marks_today]
        return list(dict.fromkeys(said + (["rated injured"] if self.ratings.get("injury") == WORST_RATING else [])))

    @property
    def hrv_is_low(self) -> bool:
        return self.hrv is not None and self.hrv.position == "low"

    @property
    def is_bad_week(self) -> bool:
        """Either sign alone is common in healthy weeks."""
        return self.hrv_is_low and len(self.flagged_days) >= FLAGGED_DAYS_OF_A_BAD_WEEK

    @property
    def is_flagged(self) -> bool | None:
        """Whether measurements show strain. None where they cannot say."""
        return self.is_bad_week or (self.night.assessment.is_flagged if self.night.is_judged else None)

    @property
    def deep_fatigue(self) -> str:
        is_deep = self.form is not None and self.form < DEEP_FATIGUE_FORM
        return f"deep fatigue: form {self.form:.0f}{self.form_unit}" if is_deep else ""

    @property
    def week_finding(self) -> str:
        flagged = f"{len(self.flagged_days)} of the last 7 nights flagged" if self._flagged_before else ""
        return ", ".join(filter(None, (flagged, "7-night HRV low" if self.hrv_is_low else "")))

    @property
    def _flagged_before(self) -> bool:
        return any(day < self.day for day in self.flagged_days)

    @cached_property
    def lesser_signs(self) -> list[str]:
        """Each rules out an all-clear, and none is a flag."""
        current = {mark.words for mark in self.marks_today}
        ended = {mark.words: mark.last_day for mark in sorted(self.marks, key=lambda mark: mark.last_day or self.day)}
        signs = [f"{words} until {day}" for words, day in ended.items() if words not in current]
        is_current = any(night.is_recorded for night in self.nights[-2:])
        if is_current and self.sleep_debt_h is not None and round(self.sleep_debt_h, 1) >= HEAVY_DEBT_H:
            signs.append(f"sleep debt {round(self.sleep_debt_h, 1):g} h")
        return signs + [
            f"rated {RATINGS[key][int(rating) - POOR_RATING]}"
            for key, rating in self.ratings.items()
            if rating >= POOR_RATING and (key, rating) != ("injury", WORST_RATING)
        ]

    @property
    def recovery(self) -> Recovery:
        if self.unwell:
            return "unwell"
        if self.is_flagged:
            return "strained"
        if self.night.finding or self.night.is_short or self.week_finding or self.deep_fatigue or self.lesser_signs:
            return "watch"
        return "unknown" if self._doubt else "no_sign_of_strain"

    @property
    def device_change(self) -> str:
        new = self.new_device
        return f"the device changed to {new.device} on {new.span.start}" if new else ""

    @property
    def _doubt(self) -> str:
        """Why nothing can be ruled out."""
        if not self.night.is_recorded:
            latest = self.latest_night
            age = f" The latest is {latest}, {counted((self.day - latest).days, 'day')} earlier." if latest else ""
            return f"There is no night for {self.day}, so recovery cannot be judged.{age}"
        if not any(signal.name in readiness.CORE for signal in self.night.signals):
            return "The night has no HRV and no pulse, so recovery cannot be judged."
        if not any(signal.baseline and signal.name in readiness.CORE for signal in self.night.signals):
            change = f" It starts again, since {self.device_change}." if self.device_change else ""
            return f"There is no baseline to judge by yet: it needs {FEWEST_DAYS} nights in the 60 days before.{change}"
        if self.judged_nights < FEWEST_NIGHTS_OF_A_WEEK:
            return f"Only {self.judged_nights} of the last 7 nights can be judged, too few to tell how the week went."
        return ""

    @property
    def _week_in_full(self) -> str:
        parts = []
        if self._flagged_before:
            parts.append(f"{len(self.flagged_days)} of the last 7 nights flagged, the latest {self.flagged_days[-1]}")
        if self.hrv and self.hrv.normal and self.hrv_is_low:
            low, high = self.hrv.normal.low, self.hrv.normal.high
            unit = "ms (SDNN)" if self.hrv.metric.key == "hrv_sdnn" else "ms"
            parts.append(f"7-night HRV {self.hrv.value:.1f} {unit}, below its normal range of {low:.1f} to {high:.1f}")
        return "; ".join(parts)

    @property
    def summary(self) -> str:
        """The weightiest comes first."""
        night, said = self.night, []
        if self.unwell:
            said.append(f"Unwell: {', '.join(self.unwell)}. That counts whatever the measurements say.")
        if self.is_flagged:
            found = "; ".join(filter(None, (night.finding, self._week_in_full)))
            said.append(f"Worth attention: {found}. That shows strain on the body, not its cause.")
        elif self._week_in_full:
            said.append(f"The week bears watching: {self._week_in_full}.")
        if others := [*filter(None, [self.deep_fatigue]), *self.lesser_signs]:
            said.append(f"{'Also' if said else 'Bears watching'}: {'; '.join(others)}.")
        if night.finding and not self.is_flagged:
            said.append(f"Context, not a flag: {night.finding}. Ordinary nights do that too.")
        if night.also_unusual:
            said.append(f"Outside the usual range, though never a flag: {night.also_unusual}.")
        if self.recovery == "no_sign_of_strain":
            said.append("No sign of strain against the athlete's own baseline, in the night or the week.")
        elif night.is_judged and not (night.finding or night.also_unusual):
            said.append("The night itself was within the usual range.")
        return " ".join(filter(None, [*said, self._doubt]))


def verdict_on(who: Authorised, day: date, history: Daily, of_the_day: Daily) -> Verdict:
    """`history` is as `readiness.history_until` gives it, and `of_the_day` holds `DAY_KEYS`."""
    span, history = Span.ending(day, WEEK), readiness.as_preferred(who, history)
    latest = readiness.latest_night(history)
    as_of = latest if latest and latest in span else day
    measures = history.among(readiness.SIGNALS["HRV"])
    # Last night's may be missing or a glitch, and the week still counts.
    hrv = next(
        (each.as_of(night) for night in reversed(list(span)) for each in measures if night in each.numbers), None
    )
    debts = DERIVED["sleep_debt_h"].compute(who, history) if "total_h" in history.series else {}
    form_unit = "%" if "form_pct" in of_the_day.series else ""
    return Verdict(
        day,
        readiness.nights_in(who, span, history),
        latest,
        week.hrv_until(as_of, hrv.numbers, hrv.metric) if hrv else None,
        debts.get(as_of),
        who.athlete.sleep_need_h,
        unwell_in(who, span),
        {key: rating for key in RATINGS if (rating := of_the_day.number(key, day)) is not None},
        of_the_day.number("form_pct" if form_unit else "form", day),
        form_unit,
        _new_device(history, day),
    )


def _new_device(history: Daily, day: date) -> Stretch | None:
    changes = (each.stretches[1:] for each in history.among(("total_h", *readiness.SIGNALS["HRV"])))
    return next((later[-1] for later in changes if later and later[-1].span.start <= day), None)
