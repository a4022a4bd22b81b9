"""Figures as they are given out, in results and on pages."""

from typing import Any

Figures = dict[str, Any]


def rounded(value: float | None, precision: int = 0) -> float | None:
    if value is None:
        return None
    if not precision:
        return round(value)
    whole = int(number := round(value, precision))
    return whole if number == whole else number


def scaled(value: float | None, divisor: float, precision: int = 1) -> float | None:
    return None if value is None else rounded(value / divisor, precision)


def compact(mapping: Figures) -> Figures:
    """Drop what is absent. Zero and false stay."""
    return {key: value for key, value in mapping.items() if value not in (None, "", [], {})}
