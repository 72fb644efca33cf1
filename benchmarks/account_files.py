"""10,000 account files without notes, to CSV, against a loop that splits their lines."""

import tempfile
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import Measurement, beside, tieout
from benchmarks.plans import AS_AT, CURE_DAYS, GRACE_DAYS, LATE_FEE, Plan, invent_plans, money


def account_text(plan: Plan) -> str:
    items = list(zip(plan.dues, plan.amounts, strict=True))
    owed = zip(plan.dues, accumulate(plan.amounts), strict=True)
    next_due = [
        f"{money(total - plan.paid)}   on {due}" for due, total in owed if total > plan.paid
    ]
    lines = [
        "=" * 78,
        "INSTALMENT PLAN RECONCILIATION FILE",
        f"Plan: {plan.id}   invented   As at: {AS_AT}",
        "=" * 78,
        "",
        "PLAN TERMS AS SIGNED",
        f"  contract total   {money(plan.total):>12}",
        f"  instalments      {len(items):>12}   {plan.cadence} from {plan.dues[0]}",
        f"  grace period     {GRACE_DAYS:>12}   days",
        f"  late fee         {money(LATE_FEE):>12}",
        f"  lapse threshold  {money(plan.threshold):>12}",
        f"  cure window      {CURE_DAYS:>12}   days",
        "",
        "SCHEDULE AS SET",
        "  INSTALMENT   DUE DATE           AMOUNT",
        *(f"  {n:<12} {due} {money(amount):>14}" for n, (due, amount) in enumerate(items, 1)),
        "",
        "RECEIPTS LEDGER AS POSTED BY THE SERVICING SYSTEM",
        "  RECEIPT    RECEIVED           AMOUNT  METHOD        STATUS    APPLIED TO  MEMO",
        *(
            f"  {r.id:<10} {r.received} {money(r.amount):>14}  direct debit  {r.status:<9} "
            f"{r.applied_to:<11} instalment {r.applied_to}"
            for r in plan.receipts
        ),
        "",
        "ACCOUNT STANDING AS THE SYSTEM HOLDS IT",
        f"  paid to date     {money(plan.paid):>12}",
        f"  next due         {next_due[0] if next_due else 'none'}",
        f"  arrears          {money(plan.arrears):>12}",
        "",
        "ACCOUNT NOTES",
        "",
        "=" * 78,
    ]
    return "\n".join(lines) + "\n"


def split_every_line(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        with path.open(encoding="utf-8") as stream:
            for line in stream:
                line.split()


def measure(scale: float = 1.0) -> list[Measurement]:
    count = max(round(10_000 * scale), 1)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "accounts")
        folder.mkdir()
        for plan in invent_plans(count):
            (folder / f"{plan.id}.txt").write_text(account_text(plan), encoding="utf-8")
        command = tieout("check", folder, "-o", Path(scratch, "out.csv"))
        usage, baseline = beside(lambda: split_every_line(folder), command, rounds=7)
    return [
        Measurement(
            f"{count:,} account files to CSV",
            usage.seconds,
            "a loop that splits every line",
            baseline,
            at_most=8,
            megabytes=usage.megabytes,
        )
    ]
