"""Builders for the elements of Apple Health's export, and the ZIP around them."""

import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, timezone
from html import escape
from pathlib import Path

FOLDER = "apple_health_export"
QUANTITY = "HKQuantityTypeIdentifier"
# As broken as iOS 16 wrote it.
PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE HealthData [
<!-- HealthKit Export Version: 12 -->
<!ELEMENT HealthData (ExportDate,Me,(Record|Correlation|Workout)*)>
<!ATTLIST RightEye
  sphere CDATA #IMPLIED
<!ELEMENT LeftEye EMPTY>
]>
"""
PRIVATE_FILES = {
    "export_cda.xml": '<?xml version="1.0"?>\n<ClinicalDocument>synthetic-diagnosis</ClinicalDocument>\n',
    "electrocardiograms/ecg_2024-01-01.csv": "Name,Synthetic\nClassification,synthetic-diagnosis\n",
    "clinical-records/Condition-1.json": '{"code": "synthetic-diagnosis"}\n',
}


@dataclass(frozen=True)
class Writer:
    name: str
    version: str = "1"
    hardware: str = ""

    def attributes(self, *, names_device: bool = True) -> str:
        text = f'sourceName="{escape(self.name)}" sourceVersion="{self.version}"'
        if not (self.hardware and names_device):
            return text
        model = self.hardware.rstrip("0123456789,")
        described = f"manufacturer:Apple Inc., model:{model}, hardware:{self.hardware}, software:{self.version}"
        return f'{text} device="&lt;&lt;HKDevice: 0x3012772a0&gt;, name:{model}, {described}&gt;"'


WATCH, PHONE = Writer("Synthetic’s Apple\xa0Watch", "11.2", "Watch7,1"), Writer("iPhone", "18.2", "iPhone16,1")


class Export:
    def __init__(self, made_at: datetime) -> None:
        self.made_at = made_at
        self._offset = timezone(made_at.utcoffset() or timedelta())

    def stamp(self, moment: datetime) -> str:
        """Every date has the offset of the moment of export."""
        return f"{moment.astimezone(self._offset):%Y-%m-%d %H:%M:%S %z}"

    def _times(self, start: datetime, seconds: float) -> str:
        end = self.stamp(start.astimezone(UTC) + timedelta(seconds=seconds))
        return f'creationDate="{end}" startDate="{self.stamp(start)}" endDate="{end}"'

    def quantity(
        self, kind: str, unit: str, value: float, start: datetime, seconds: float = 0, by: Writer = WATCH
    ) -> str:
        opening = f' <Record type="{QUANTITY}{kind}" {by.attributes()} unit="{unit}" {self._times(start, seconds)}'
        if kind != "HeartRate":
            return f'{opening} value="{value}"/>\n'
        return f'{opening} value="{value}">\n{metadata(HKMetadataKeyHeartRateMotionContext="0")} </Record>\n'

    def sleep(self, state: str, start: datetime, seconds: float, by: Writer = WATCH, zone: str = "") -> str:
        return (
            f' <Record type="HKCategoryTypeIdentifierSleepAnalysis" {by.attributes(names_device=False)} '
            f'{self._times(start, seconds)} value="HKCategoryValueSleepAnalysis{state}">\n'
            f"{metadata(HKTimeZone=zone)} </Record>\n"
        )

    def workout(
        self, kind: str, start: datetime, seconds: float, *children: str, by: Writer = WATCH, paused_s: float = 0
    ) -> str:
        return (
            f' <Workout workoutActivityType="HKWorkoutActivityType{kind}" duration="{seconds / 60}" durationUnit="min" '
            f"{by.attributes()} {self._times(start, seconds + paused_s)}>\n{''.join(children)} </Workout>\n"
        )

    def document(self, elements: Iterable[str]) -> Iterator[str]:
        yield f'{PROLOGUE}<HealthData locale="en_GB">\n <ExportDate value="{self.stamp(self.made_at)}"/>\n'
        yield ' <Me HKCharacteristicTypeIdentifierDateOfBirth="1991-02-03"/>\n'
        yield from elements
        yield "</HealthData>\n"

    def write(
        self, path: Path, elements: Iterable[str], routes: Iterable[tuple[str, str]] = (), name: str = "export.xml"
    ) -> Path:
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            with archive.open(f"{FOLDER}/{name}", "w", force_zip64=True) as main:
                for text in self.document(elements):
                    main.write(text.encode())
            for file, content in PRIVATE_FILES.items():
                archive.writestr(f"{FOLDER}/{file}", content)
            for file, content in routes:
                archive.writestr(f"{FOLDER}/workout-routes/{file}", content)
        return path


def metadata(**entries: str) -> str:
    return "".join(f'  <MetadataEntry key="{key}" value="{value}"/>\n' for key, value in entries.items() if value)


def statistic(kind: str, unit: str, **figures: float) -> str:
    listed = " ".join(f'{name}="{value}"' for name, value in figures.items())
    return f'  <WorkoutStatistics type="{QUANTITY}{kind}" {listed} unit="{unit}"/>\n'


def route_reference(name: str) -> str:
    return f'  <WorkoutRoute>\n   <FileReference path="/workout-routes/{name}"/>\n  </WorkoutRoute>\n'


def route(points: Iterable[tuple[datetime, float, float, float, float]]) -> str:
    """Each point has its time, latitude, longitude, height and speed."""
    lines = (
        f'<trkpt lon="{lng:.6f}" lat="{lat:.6f}"><ele>{height:.6f}</ele>'
        f"<time>{at.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}</time><extensions><speed>{speed:.6f}</speed>"
        "<course>206.252884</course><hAcc>2.063116</hAcc><vAcc>1.428697</vAcc></extensions></trkpt>\n"
        for at, lat, lng, height, speed in points
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<gpx version="1.1" creator="Apple Health Export" xmlns="http://www.topografix.com/GPX/1/1">\n'
        f"<trk><name>Route</name><trkseg>\n{''.join(lines)}</trkseg></trk>\n</gpx>\n"
    )
