"""A workout's route. Years of them, at a point a second, can outweigh the rest of an export."""

import re
from contextlib import suppress

import numpy as np

from wearables.recordings.normalize import tracks
from wearables.recordings.normalize.recorded import Point, Unusable

# The one layout that Apple writes is read some ten times faster this way than as any GPX.
_POINT = re.compile(
    r'<trkpt lon="([-\d.]+)" lat="([-\d.]+)"><ele>([-\d.]+)</ele><time>([-\dT:]+)Z</time>'
    r"<extensions><speed>([-\d.]+)</speed>"
)


def points_in(content: bytes) -> list[Point]:
    """None of a damaged file's, since part of a route would give too little distance and climbing."""
    text = content.decode(errors="replace")
    if (found := _POINT.findall(text)) and len(found) == text.count("<trkpt") and text.rstrip().endswith("</gpx>"):
        with suppress(ValueError):
            times = np.array([row[3] for row in found], "datetime64[s]").astype(float).tolist()
            return [
                {"time": time, "lng": float(lng), "lat": float(lat), "altitude": float(up), "velocity_smooth": float(v)}
                for time, (lng, lat, up, _, v) in zip(times, found, strict=True)
            ]
    try:
        recorded = tracks.read(content)
    except Unusable:
        return []
    return [] if recorded.is_cut else [point for session in recorded.sessions for point in session.points]
