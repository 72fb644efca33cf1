"""Scores the plan check on simulated years: python -m tools.servicer --seeds 100 120."""

import argparse
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.servicer.scoring import TRADES, score, simulate

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seeds", type=int, nargs=2, default=(0, 3), metavar=("FROM", "BEFORE"))
parser.add_argument("--plans", type=int, default=100)
parser.add_argument("--trade", choices=TRADES)
parser.add_argument("--write", type=Path, help="Only write the first seed's files, to this folder.")
given = parser.parse_args()

if given.write:
    given.write.mkdir(parents=True, exist_ok=True)
    print(
        *simulate(given.trade or TRADES[0], given.seeds[0], given.plans, given.write).mistakes,
        sep="\n",
    )
else:
    for trade in [given.trade] if given.trade else TRADES:
        counts: Counter[str] = Counter()
        for seed in range(*given.seeds):
            with TemporaryDirectory() as folder:
                found = score(trade, seed, given.plans, Path(folder))
            counts.update(found.counts)
            for fault in found.faults:
                print(f"  {trade} {seed} {fault}")
        print(f"{trade}: " + ", ".join(f"{int(n):,} {name}" for name, n in sorted(counts.items())))
