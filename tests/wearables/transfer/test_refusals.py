"""Whatever goes wrong, the database stays as it was."""

import io
import zipfile

import pytest

from tests.support.files import csv_text, write_zip
from tests.support.stored import whole_database
from wearables.simulator.oura import export
from wearables.transfer.archive import GB, MB

pytestmark = pytest.mark.usefixtures("stored_directly")


def test_broken_wrong_and_oversized_files_are_refused_clearly(ring, cli, tmp_path):
    alex = ring()
    alex.add_night(1)
    alex.sync()
    alex.add_night(2)
    whole = export.write_export(tmp_path / "whole.zip", alex.account).read_bytes()
    nights = csv_text(export.table("sleep", alex.account.records["sleep"]))
    (tmp_path / "cut.zip").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 2000)
    (tmp_path / "medication.csv").write_text(export.PRIVATE_FILES["App Data/medication.csv"])
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(16 * GB + 1)
    write_zip(tmp_path / "bomb.zip", {"sleepmodel.csv": nights, "heartrate.csv": "timestamp;bpm\n" + "\n" * 20 * MB})
    crowd = {"sleepmodel.csv": nights} | dict.fromkeys(map(str, range(200_000)), "")
    # On disk, each member would cost several seeks.
    (tmp_path / "crowd.zip").write_bytes(write_zip(io.BytesIO(), crowd, compression=0).getvalue())
    write_zip(tmp_path / "two.zip", {"a/sleepmodel.csv": nights, "b/sleepmodel.csv": nights})
    with zipfile.ZipFile(tmp_path / "vast.zip", "w") as vast:
        vast.writestr("sleepmodel.csv", nights)
        vast.filelist[0].file_size = 65 * GB
    flipped = write_zip(tmp_path / "flipped.zip", {"sleepmodel.csv": nights}, compression=zipfile.ZIP_STORED)
    flipped.write_bytes(flipped.read_bytes().replace(b"25200", b"15200"))
    before = whole_database()

    for name, cause in {
        "cut.zip": "damaged or incomplete",
        "flipped.zip": "damaged or incomplete",
        "photo.png": "not a file that can be imported",
        "medication.csv": "not a file that can be imported",
        "absent.zip": "No such file",
        "huge.csv": "larger than 16 GB",
        "bomb.zip": "over 200 times its size",
        "vast.zip": "more than 64 GB",
        "crowd.zip": "more than 200,000 files",
        "two.zip": "one export at a time",
    }.items():
        assert cause in cli.fails("importdata", tmp_path / name, "--athlete", "alex"), name
    assert whole_database() == before
