"""Speed as athletes say it."""

from dataclasses import dataclass

MILE_M = 1609.344
UNITS = {
    "MINS_KM": (1000.0, "/km"),
    "MINS_MILE": (MILE_M, "/mi"),
    "SECS_100M": (100.0, "/100m"),
    "SECS_100Y": (91.44, "/100y"),
    "SECS_250M": (250.0, "/250m"),
    "SECS_400M": (400.0, "/400m"),
    "SECS_500M": (500.0, "/500m"),
}


def clock(seconds: float) -> str:
    minutes, second = divmod(round(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


@dataclass(frozen=True)
class PaceUnit:
    metres: float
    suffix: str

    def of(self, speed_mps: float | None) -> str | None:
        return clock(self.metres / speed_mps) + self.suffix if speed_mps and speed_mps > 0.05 else None
