"""TCX and GPX, read as a stream and by local names, since prefixes vary."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from xml.etree.ElementTree import ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import XMLParser

from wearables.basics.decoding import decode_file
from wearables.basics.text import clean
from wearables.recordings.normalize.recorded import (
    MOST_POINTS,
    Point,
    Recorded,
    Session,
    Totals,
    Unusable,
    add_point,
)
from wearables.recordings.normalize.sports import sport_named

KINDS = {"TrainingCenterDatabase": "tcx", "gpx": "gpx"}
POINTS = ("Trackpoint", "trkpt")
STREAMS = {
    **{"LatitudeDegrees": "lat", "LongitudeDegrees": "lng", "AltitudeMeters": "altitude", "ele": "altitude"},
    **dict.fromkeys(("Value", "hr", "heartrate"), "heartrate"),
    **dict.fromkeys(("Cadence", "RunCadence", "cad", "cadence"), "cadence"),
    **dict.fromkeys(("Watts", "power", "PowerInWatts"), "watts"),
    **{"DistanceMeters": "distance", "Speed": "velocity_smooth", "speed": "velocity_smooth"},
    **{"atemp": "temp", "temp": "temp"},
}
OF_A_LAP = {
    **{"TotalTimeSeconds": "timer_s", "DistanceMeters": "distance_m", "Calories": "kcal"},
    **{"AverageHeartRateBpm": "avg_hr", "MaximumHeartRateBpm": "max_hr"},
}
DEEPEST, MOST_SESSIONS = 50, 2000
NOT_ONE = "it is not a FIT, TCX or GPX file"


def read(content: bytes) -> Recorded:
    # The text is decoded already, and its declaration may follow spaces or name the encoding that it once had.
    text = re.sub(r"\A\s*<\?xml[^>]*>", "", decode_file(content))
    # Some apps write a name such as "Hill & dale" as it is.
    text = re.sub(r"(<!\[CDATA\[[^\]]*)|&(?!#?\w+;)", lambda match: match[1] or "&amp;", text)
    collector = _Collector()
    parser = XMLParser(target=collector)
    try:
        parser.feed(text)
        parser.close()
    except DefusedXmlException:
        raise Unusable("it declares XML entities, as no device does") from None
    except ParseError:
        collector.recorded.is_cut = bool(collector.path)
    return collector.result()


def _number(text: str | None) -> float | None:
    with suppress(ValueError):
        return value if math.isfinite(value := float(text or "")) else None
    return None


class _Collector:
    def __init__(self) -> None:
        self.recorded, self.path = Recorded(""), list[str]()
        self._text: list[str] = []
        self._point: Point | None = None
        self._session: Session | None = None
        self._is_route = self._is_new_segment = False

    def result(self) -> Recorded:
        recorded = self.recorded
        recorded.sessions = [each for each in recorded.sessions if each.points or any(lap.timer_s for lap in each.laps)]
        if not recorded.kind:
            raise Unusable(NOT_ONE)
        if not recorded.sessions:
            nothing = "it breaks off before any activity" if recorded.is_cut else "it holds no activity"
            raise Unusable("it is a route, not a recorded activity" if self._is_route else nothing)
        for session in (each for each in recorded.sessions if each.laps):
            for name in ("timer_s", "distance_m", "kcal"):
                setattr(session.totals, name, sum(getattr(lap, name) or 0 for lap in session.laps) or None)
            session.totals.start = session.laps[0].start or session.totals.start
            has_samples = any(point.get("heartrate") for point in session.points)
            if session.totals.timer_s and not has_samples and all(lap.avg_hr for lap in session.laps):
                beats = sum((lap.avg_hr or 0) * (lap.timer_s or 0) for lap in session.laps)
                session.totals.avg_hr = beats / session.totals.timer_s
        return recorded

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self.path.append(name := tag.rpartition("}")[2])
        self._text = []
        if len(self.path) == 1:
            self.recorded.kind, self.recorded.device = KINDS.get(name, ""), clean(attributes.get("creator", ""), 60)
        if not self.recorded.kind or len(self.path) > DEEPEST:
            raise Unusable(NOT_ONE)
        if name in ("Activity", "trk"):
            self._session = Session(sport_named(attributes.get("Sport", "")))
            self.recorded.sessions.append(self._session)
        elif name in ("Course", "rte", "wpt"):
            self._is_route = True
        elif name == "trkseg":
            self._is_new_segment = True
        elif name == "Lap" and self._session:
            self._session.laps.append(Totals(self._moment(attributes.get("StartTime", ""))))
        elif name in POINTS and self._session:
            position = {"lat": _number(attributes.get("lat")), "lng": _number(attributes.get("lon"))}
            self._point = {key: value for key, value in position.items() if value is not None}
        if len(self.recorded.sessions) > MOST_SESSIONS or (
            self._session and len(self._session.laps) > MOST_POINTS // 20
        ):
            raise Unusable("it has more activities or laps than a device writes")

    def data(self, text: str) -> None:
        self._text.append(text)

    def end(self, tag: str) -> None:
        name, text = self.path.pop(), "".join(self._text).strip()
        self._text = []
        if (session := self._session) is None:
            return
        if self._point is not None:
            self._in_point(session, self._point, name, text)
        elif name in ("Activity", "trk"):
            self._session = None
        elif session.laps and "Lap" in self.path[-2:]:
            if (key := OF_A_LAP.get(self.path[-1] if name == "Value" else name)) and (value := _number(text) or 0) > 0:
                setattr(session.laps[-1], key, value)
        elif (place := (self.path[-1], name)) == ("trk", "name"):
            session.name = clean(text, 100)
        elif place == ("trk", "type"):
            session.sport = sport_named(text)
        elif place == ("Activity", "Id"):
            session.totals.start = self._moment(text)
        elif place == ("Creator", "Name"):
            self.recorded.device = clean(text, 60)

    def _in_point(self, session: Session, point: Point, name: str, text: str) -> None:
        if name in POINTS:
            self._point = None
            if "time" not in point:
                self._is_route = True
                return
            if self._is_new_segment and session.points:
                self.recorded.pauses.append((session.points[-1]["time"], point["time"]))
            self._is_new_segment = False
            add_point(session.points, point)
        elif name in ("Time", "time") and (moment := self._moment(text)) is not None:
            point["time"] = moment
        elif name in STREAMS and (value := _number(text)) is not None:
            point[STREAMS[name]] = value

    def _moment(self, text: str) -> float | None:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            return None
        if self.recorded.offset_s is None and (offset := moment.utcoffset()):
            self.recorded.offset_s = int(offset.total_seconds())
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    def close(self) -> None:
        """The parser asks for it."""
