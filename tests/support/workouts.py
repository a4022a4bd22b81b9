"""Small activity files of even effort, whose figures are plain arithmetic."""

import csv
import io
from datetime import UTC, timedelta

from wearables.simulator.files import fit

STEP_S = 5
METRES_A_DEGREE = 111_194.93
STRAVA_HEADINGS = [
    *("Activity ID", "Activity Date", "Activity Name", "Activity Type", "Activity Description", "Elapsed Time"),
    *("Distance", "Max Heart Rate", "Relative Effort", "Commute", "Activity Private Note", "Activity Gear", "Filename"),
    *("Athlete Weight", "Bike Weight", "Elapsed Time", "Moving Time", "Distance", "Max Speed", "Average Speed"),
    *("Elevation Gain", *(f"More {number}" for number in range(66))),
]


def even(minutes=60, *, watts=None, bpm=None, mps=None):
    times = list(range(0, minutes * 60, STEP_S))
    steady = {"watts": watts, "heartrate": bpm, "velocity_smooth": mps}
    streams = {"time": times} | {name: [value] * len(times) for name, value in steady.items() if value is not None}
    if mps:
        streams["distance"] = [mps * time for time in times]
        streams |= {"lat": [10 + mps * time / METRES_A_DEGREE for time in times], "lng": [-30.12345] * len(times)}
    return streams


def fit_messages(start, sport="Ride", minutes=60, settings=None, **effort):
    metres = effort["mps"] * minutes * 60 if effort.get("mps") else None
    return fit.activity(start, sport, even(minutes, **effort), settings=settings, metres=metres)


def fit_file(*arguments, **options):
    return fit.encoded(fit_messages(*arguments, **options))


def _moment(start, seconds):
    return f"{start.astimezone(UTC) + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%SZ}"


def tcx_file(start, sport="Running", minutes=60, *, mps=3, bpm=150, watts=None):
    power = f'<Extensions><x:TPX xmlns:x="urn:x"><x:Watts>{watts}</x:Watts></x:TPX></Extensions>' if watts else ""
    points = "".join(
        f"<Trackpoint><Time>{_moment(start, time)}</Time><DistanceMeters>{mps * time}</DistanceMeters>"
        f"<HeartRateBpm><Value>{bpm}</Value></HeartRateBpm>{power}</Trackpoint>\n"
        for time in range(0, minutes * 60 + 1, STEP_S)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<TrainingCenterDatabase xmlns="urn:tcx"><Activities>'
        f'<Activity Sport="{sport}"><Id>{_moment(start, 0)}</Id><Lap StartTime="{_moment(start, 0)}">'
        f"<TotalTimeSeconds>{minutes * 60}</TotalTimeSeconds><DistanceMeters>{mps * minutes * 60}</DistanceMeters>"
        f"<Track>{points}</Track></Lap></Activity></Activities></TrainingCenterDatabase>"
    ).encode()


def gpx_file(start, sport="running", minutes=60, *, mps=3, name="", grade=0):
    points = "".join(
        f'<trkpt lat="{10 + mps * time / METRES_A_DEGREE:.7f}" lon="-30"><ele>{grade * mps * time:.1f}</ele>'
        + (f"<time>{_moment(start, time)}</time>" if start else "")
        + "</trkpt>\n"
        for time in range(0, minutes * 60 + 1, STEP_S)
    )
    track = f"<trk><name>{name}</name><type>{sport}</type><trkseg>{points}</trkseg></trk>"
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<gpx xmlns="urn:gpx">{track}</gpx>'.encode()


def strava_row(number, when, name, kind, file="", *, seconds=3600, metres=10_000, gear=""):
    date = when if isinstance(when, str) else f"{when.astimezone(UTC):%b %d, %Y, %I:%M:%S %p}"
    first = [number, date, name, kind, "", seconds, "1,250", "", "", "false", "A private note", gear, file]
    return [*first, "", "", float(seconds), float(seconds), float(metres), *[""] * 69]


def strava_table(rows, headings=STRAVA_HEADINGS):
    text = io.StringIO()
    csv.writer(text).writerows([headings, *rows])
    return text.getvalue().encode()
