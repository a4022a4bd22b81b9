"""Imports ten years with a million heart-rate rows, then exports them. `python -m benchmarks.transfer`"""

import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks.support import Cost, Scorecard, site
from benchmarks.ten_years import TEN_YEARS, bare_pass_s, write_file

ROUNDS = 3


def one_round(path: Path, bare_s: list[float]) -> dict[str, Cost]:
    """Bare passes run between the commands, so that the machine's slow spells fall on both."""
    with site() as server:
        for name in ("first", "second"):
            server.run("athlete", "add", name)
        own, costs = server.folder / "own.zip", {}
        for what, arguments in {
            "import": ("importdata", path, "--athlete", "first", "--share"),
            "export": ("exportdata", "--athlete", "first", "--output", own),
            "import of that export": ("importdata", own, "--athlete", "second"),
        }.items():
            bare_s.append(bare_pass_s(path))
            costs[what] = server.measure(*arguments)
    return costs


def main() -> int:
    card = Scorecard()
    with tempfile.TemporaryDirectory() as folder:
        year = one_round(write_file(Path(folder) / "year.zip", 365), [])
        path, bare_s = write_file(Path(folder) / "decade.zip"), list[float]()
        card.say(f"Ten years, {288 * TEN_YEARS:,} heart-rate rows, {path.stat().st_size / 1e6:.1f} MB zipped")
        rounds = [one_round(path, bare_s) for _ in range(ROUNDS)]
    card.say(f"     a bare csv.reader pass: {median(bare_s):.2f} s")
    for what in year:
        seconds = median(each[what].seconds for each in rounds)
        card.at_most(f"{what}, time", seconds, 60, "s")
        if what == "import":
            card.at_most("  against the bare pass", seconds / median(bare_s), 8, "times")
        card.at_most(f"  peak memory ({year[what].peak_mb:.0f} MB for one year)", rounds[0][what].peak_mb, 300, "MB")
    return card.misses


if __name__ == "__main__":
    sys.exit(main())
