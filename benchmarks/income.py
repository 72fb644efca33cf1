"""Whether `clear` can be trusted: checks invented loans against what their payroll really pays.

    python -m benchmarks.income --loans 1000 --first-seed 100001

Half of the loans are honest and fully documented, and each of the others has one thing wrong.
The rules were tuned on seeds below 100,000.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from statistics import median
from typing import NamedTuple

import tieout
from benchmarks.payroll.loans import Loan, make_loan

RULEBOOKS = ("fannie-mae", "freddie-mac", "fha")
OVERSTATED_ABOVE = Decimal("1.02")


class Trial(NamedTuple):
    seed: int
    loan: Loan
    borrowers: list[tieout.Result]

    @property
    def is_clear(self) -> bool:
        return all(result.status == "clear" for result in self.borrowers)

    @property
    def income(self) -> Decimal:
        """Of the borrowers that are clear."""
        clear = (result for result in self.borrowers if result.status == "clear")
        return sum((result.fields["qualifying_monthly_income"] for result in clear), Decimal(0))

    @property
    def is_overstated(self) -> bool:
        return self.income > self.loan.true_income * OVERSTATED_ABOVE

    @property
    def codes(self) -> list[str]:
        findings = (finding for result in self.borrowers for finding in result.findings)
        return sorted({finding.code for finding in findings if finding.severity == "action"})


def trials(seeds: Iterable[int]) -> Iterator[Trial]:
    for seed in seeds:
        loan = make_loan(seed, troubled=seed % 2 == 1)
        with tempfile.TemporaryDirectory() as folder:
            for name, text in loan.files.items():
                (Path(folder) / name).parent.mkdir(exist_ok=True)
                (Path(folder) / name).write_text(text, encoding="utf-8")
            results = tieout.check(
                folder, as_at=loan.applied, rulebook=RULEBOOKS[seed % 3], reader="keyword", jobs=1
            )
            yield Trial(seed, loan, [result for result in results if result.kind == "borrower"])


def report(done: list[Trial], *, each: bool) -> None:
    honest = [trial for trial in done if trial.loan.trouble is None]
    flagged = [trial for trial in honest if not trial.is_clear]
    overstated = [trial for trial in done if trial.is_overstated]
    shares = sorted(t.income / t.loan.true_income for t in honest if t.is_clear)
    print(f"{len(done):,} loans; clear and overstated by more than 2%: {len(overstated)}")
    print(
        f"{len(honest):,} honest; with a finding: {len(flagged)} ({len(flagged) / len(honest):.1%})"
    )
    print(f"  {dict(Counter(code for trial in flagged for code in trial.codes).most_common())}")
    print(
        f"honest and clear, share of true income counted: median {median(shares):.1%}, "
        f"5th percentile {shares[len(shares) // 20]:.1%}"
    )
    for trouble, count in sorted(Counter(t.loan.trouble for t in done if t.loan.trouble).items()):
        these = [trial for trial in done if trial.loan.trouble == trouble]
        clear, over = sum(t.is_clear for t in these), sum(t.is_overstated for t in these)
        print(f"  {trouble:<30}{count:>5} loans{clear:>5} clear{over:>5} overstated")
    for trial in [*overstated, *flagged] if each else ():
        loan = trial.loan
        print(
            *(trial.seed, RULEBOOKS[trial.seed % 3], loan.trade, loan.trouble, loan.job.frequency),
            *(loan.applied, trial.income, loan.true_income, *trial.codes),
            sep=" | ",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--loans", type=int, default=1000)
    parser.add_argument("--first-seed", type=int, default=100001)
    parser.add_argument("--each", action="store_true", help="list the loans that went wrong")
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.loans)
    report(list(trials(seeds)), each=options.each)


if __name__ == "__main__":
    main()
