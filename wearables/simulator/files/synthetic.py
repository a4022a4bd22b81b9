"""A synthetic athlete's training as their device would have written it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from wearables.simulator.files import fit
from wearables.simulator.intervals import records, synthetic
from wearables.simulator.intervals.account import Account, Record
from wearables.simulator.life import Life

SETTINGS: dict[str, float] = {"ftp": records.FTP, "threshold_hr": records.LTHR, "max_hr": records.HR_ZONES[-1]}


def fit_files(life: Life, step_s: int = 1) -> Iterator[tuple[str, bytes]]:
    return ((name, fit.encoded(messages)) for name, messages in messages_of(life, step_s))


def messages_of(life: Life, step_s: int = 1) -> Iterator[tuple[str, list[fit.Message]]]:
    """The same sessions that Intervals.icu would report, each with its file's name."""
    account = synthetic.account(life, 0)
    return (file_of(life, account, activity, step_s) for activity in account.activities)


def file_of(life: Life, account: Account, activity: Record, step_s: int) -> tuple[str, list[fit.Message]]:
    made: Any = account.streams[activity["id"]]
    streams: dict[str, list[Any]] = {}
    for stream in made():
        columns = {"lat": stream["data"], "lng": stream["data2"]} if stream["type"] == "latlng" else {}
        streams |= {name: data[::step_s] for name, data in (columns or {stream["type"]: stream["data"]}).items()}
    # Only its streams have a pause. Its summary and its bests have none.
    streams["time"] = list(range(0, activity["moving_time"], step_s))
    laps = [
        {
            "start_time": each["start_time"],
            "timer_s": each["elapsed_time"],
            "metres": each["distance"] if activity["distance"] else None,
        }
        for each in account.intervals[activity["id"]] or []
    ]
    start = datetime.fromisoformat(activity["start_date"]).astimezone(life.zone)
    totals = {"metres": activity["distance"], "climb_m": activity["total_elevation_gain"]}
    messages = fit.activity(start, activity["type"], streams, laps=laps, settings=SETTINGS, **totals)
    return f"{start:%Y-%m-%d-%H-%M}.fit", messages
