"""Score tieout on invented months: `python -m tools.casino FIRST_SEED MONTHS [FOLDER]`.

With a folder, each month's exports are kept under it.
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.casino.score import score_month

_SHOWN = ("reportable", "found", "asked", "missed", "invented", "report misjudged", "unreadable")


def main(first: int, months: int, kept: Path) -> None:
    total: Counter[str] = Counter()
    most = 0
    for seed in range(first, first + months):
        folder = kept / str(seed)
        folder.mkdir(parents=True, exist_ok=True)
        counts, faults = score_month(seed, folder)
        total += counts
        most = max(most, counts["questions"])
        print(f"seed {seed}: {_line(counts)}", *faults[:5], sep="\n  ")
    print(f"{months} months, {total['transactions']:,} transactions: {_line(total)}")
    print(f"at most {most} questions in a month")


def _line(counts: Counter[str]) -> str:
    return ", ".join(f"{counts[name]:,} {name}" for name in (*_SHOWN, "questions"))


with TemporaryDirectory() as scratch:
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3] if sys.argv[3:] else scratch))
