"""The one estimator, with the columns and the minimum data for each kind of question."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

import numpy as np

from wearables.analysis import estimator
from wearables.analysis.estimator import Coefficient, Vector
from wearables.analysis.summary import mean
from wearables.days import DAY

Dated = Mapping[date, float]

TREND_DAYS, TREND_NIGHTS = 28, 24
STEP_DAYS, STEP_NIGHTS = 14, 12
TAG_DAYS, TAG_NIGHTS = 28, 5
DOSE_DAYS, DOSE_DAYS_FOR_LAGS, DOSE_NIGHTS = 56, 90, 40
SPARE_NIGHTS = 8


@dataclass(frozen=True)
class Outcome:
    """A metric's nights, and anything else that is known to move it, by the same days."""

    values: Dated
    log_scale: bool = False
    covariates: Sequence[Dated] = ()


@dataclass(frozen=True)
class Finding:
    n: int
    means: dict[str, float] = field(default_factory=dict)
    """Plain means of the two groups compared, the reference first."""
    coefficient: Coefficient | None = None
    """On the log scale where the outcome is."""
    shortfall: str = ""
    """What is needed, where there is not enough data."""
    is_exact: bool = False
    """The values have no noise to judge a change against."""


def _extent(days: Sequence[date]) -> int:
    return (days[-1] - days[0]).days + 1 if days else 0


def _means(outcome: Outcome, groups: dict[str, list[date]]) -> dict[str, float]:
    return {name: mean([outcome.values[day] for day in days]) for name, days in groups.items() if days}


def trend(outcome: Outcome) -> Finding:
    """The change from the first night to the last."""
    days = sorted(outcome.values)
    extent = _extent(days)
    early = [day for day in days if (day - days[0]).days < extent / 2]
    means = _means(outcome, {"first_half": early, "second_half": days[len(early) :]})
    if extent < TREND_DAYS or len(days) < TREND_NIGHTS:
        need = f"at least {TREND_NIGHTS} values over {TREND_DAYS} days, and there are {len(days)} over {extent}"
        return Finding(len(days), means, shortfall=need)
    return _estimate(outcome, days, [[(day - days[0]).days / (extent - 1) for day in days]], [means])[0]


def step(outcome: Outcome, first_after: date, days_a_side: int) -> Finding:
    """`days_a_side` is the length of the shorter period."""
    days = sorted(outcome.values)
    before = [day for day in days if day < first_after]
    after = days[len(before) :]
    means = _means(outcome, {"before": before, "after": after})
    if days_a_side < STEP_DAYS or min(len(before), len(after)) < STEP_NIGHTS:
        need = (
            f"{STEP_DAYS} days with {STEP_NIGHTS} values on each side, and there are {len(before)} before and "
            f"{len(after)} after"
        )
        return Finding(len(days), means, shortfall=need)
    return _estimate(outcome, days, [[day >= first_after for day in days]], [means])[0]


def effect(outcome: Outcome, cause: Dated, *, is_yes_no: bool, lags: int = 1) -> list[Finding]:
    """One finding a lag, fitted together. Lag 1 sets the cause on a day against the night labelled with the next.

    A day that `cause` leaves out is unknown, not zero.
    """
    steps = [lag * DAY for lag in range(1, lags + 1)]
    days = [day for day in sorted(outcome.values) if all(day - back in cause for back in steps)]
    columns = [[cause[day - back] for day in days] for back in steps]
    names = ("without", "with") if is_yes_no else ("after_lower", "after_higher")
    splits = []
    for column in columns:
        middle = 0 if is_yes_no or not column else mean(column)
        pairs = list(zip(days, column, strict=True))
        splits.append(
            {names[0]: [d for d, dose in pairs if dose <= middle], names[1]: [d for d, dose in pairs if dose > middle]}
        )
    means = [_means(outcome, split) for split in splits]
    least_days = DOSE_DAYS_FOR_LAGS if lags > 1 else TAG_DAYS if is_yes_no else DOSE_DAYS
    lower, higher = (min(len(split[name]) for split in splits) for name in names)
    extent = _extent(days)
    if is_yes_no and (extent < least_days or min(lower, higher) < TAG_NIGHTS):
        need = (
            f"{least_days} days with {TAG_NIGHTS} nights after it and {TAG_NIGHTS} without, and there are "
            f"{higher} and {lower} over {extent} days"
        )
    elif not is_yes_no and (extent < least_days or len(days) < DOSE_NIGHTS):
        need = (
            f"{DOSE_NIGHTS} nights over {least_days} days with the day before known, and there are {len(days)} "
            f"over {extent}"
        )
    else:
        return _estimate(outcome, days, columns, means, by_weekday=True)
    return [Finding(len(days), each, shortfall=need) for each in means]


def _estimate(
    outcome: Outcome,
    days: list[date],
    asked: Sequence[Sequence[float]],
    means: list[dict[str, float]],
    *,
    by_weekday: bool = False,
) -> list[Finding]:
    weekdays = np.array([day.weekday() for day in days])
    week = [weekdays == weekday for weekday in range(7)] if by_weekday else [weekdays >= 0, weekdays >= 5]
    known = [[covariate.get(day, 0.0) for day in days] for covariate in outcome.covariates]
    table = np.array([*week, *known, *asked], dtype=float).T
    values = np.array([outcome.values[day] for day in days], dtype=float)
    if outcome.log_scale:
        values = np.log(values)
    keep, basis = _independent(table)
    if keep[-len(asked) :] != list(range(table.shape[1] - len(asked), table.shape[1])):
        need = "it to vary apart from the weekday and the cycle, which so far it does not"
        return [Finding(len(days), each, shortfall=need) for each in means]
    if len(days) < len(keep) + SPARE_NIGHTS:
        need = f"at least {len(keep) + SPARE_NIGHTS} values, and there are {len(days)}"
        return [Finding(len(days), each, shortfall=need) for each in means]
    if np.linalg.norm(values - basis @ (basis.T @ values)) <= 1e-9 * np.linalg.norm(values):
        return [Finding(len(days), each, is_exact=True) for each in means]
    ordinals = np.array([day.toordinal() for day in days], dtype=float)
    coefficients = estimator.fit(ordinals, values - values.mean(), table[:, keep])[-len(asked) :]
    return [Finding(len(days), each, coefficient) for each, coefficient in zip(means, coefficients, strict=True)]


def _independent(table: Vector) -> tuple[list[int], Vector]:
    """The columns that add something to those before them, and an orthonormal basis for them."""
    keep: list[int] = []
    basis = np.empty((len(table), 0))
    for index, column in enumerate(table.T):
        rest = column - basis @ (basis.T @ column)
        if (size := math.sqrt(rest @ rest)) > 1e-7 * math.sqrt(column @ column):
            keep.append(index)
            basis = np.column_stack([basis, rest / size])
    return keep, basis
