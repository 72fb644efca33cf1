"""A book of 100,000 plans to CSV: against csv.DictReader, beside DuckDB, and with notes."""

import csv
import random
import tempfile
from functools import partial
from operator import attrgetter
from pathlib import Path

import duckdb

from benchmarks.harness import (
    ONE_PASS,
    Measurement,
    beside,
    dict_reader_pass,
    run_tieout,
    tieout,
    timed,
)
from benchmarks.plans import (
    AS_AT,
    CURE_DAYS,
    GRACE_DAYS,
    LATE_FEE,
    Plan,
    Receipt,
    invent_plans,
    money,
)

FIGURES = (
    "verdict",
    "paid_to_date",
    "arrears",
    "days_past_due",
    "next_due_amount",
    "next_due_date",
)

# The arithmetic alone: no evidence, findings, messy input or comparison with the system.
SQL = """
COPY (
  WITH plans AS (
    SELECT *, (contract_total * 100)::BIGINT AS total FROM read_csv($plans, types = {
      'contract_total': 'DECIMAL(12,2)', 'lapse_threshold': 'DECIMAL(12,2)'})
  ), paid AS (
    SELECT plan_id, sum((amount * 100)::BIGINT)::BIGINT AS paid
    FROM read_csv($receipts, types = {'amount': 'DECIMAL(12,2)'}) JOIN plans USING (plan_id)
    WHERE status = 'POSTED' AND received <= as_at GROUP BY plan_id
  ), items AS (
    SELECT plan_id, as_at, coalesce(paid, 0) AS paid,
      CASE cadence WHEN 'monthly' THEN (first_due + to_months(n::INT))::DATE
        ELSE first_due + 14 * n::INT END AS due,
      CASE WHEN n = instalments - 1 THEN total
        ELSE (n + 1) * (total // instalments) END AS owed
    FROM (SELECT *, unnest(range(instalments)) AS n FROM plans) LEFT JOIN paid USING (plan_id)
  ), sums AS (
    SELECT plan_id, any_value(paid) AS paid,
      coalesce(max(owed) FILTER (due <= as_at), 0) - any_value(paid) AS behind,
      min(owed - paid) FILTER (owed > paid) AS next_amount,
      min(due) FILTER (owed > paid) AS next_due
    FROM items GROUP BY plan_id
  )
  SELECT plan_id AS id,
    CASE WHEN behind > 0 THEN as_at - next_due ELSE 0 END AS days_past_due,
    CASE WHEN behind >= lapse_threshold * 100 AND days_past_due > cure_days THEN 'LAPSED'
      WHEN behind > 0 AND days_past_due > grace_days THEN 'FEE-DUE'
      WHEN behind > 0 THEN 'IN-ARREARS' WHEN behind < 0 THEN 'AHEAD' ELSE 'CURRENT' END AS verdict,
    paid * 0.01 AS paid_to_date, greatest(behind, 0) * 0.01 AS arrears,
    next_amount * 0.01 AS next_due_amount, next_due AS next_due_date
  FROM sums JOIN plans USING (plan_id) ORDER BY plan_id
) TO $output (HEADER)
"""

# Most notes in a book are stock phrases. One in eight here carries the row's own figures.
STOCK_NOTES = (
    "Paid at the front desk.",
    "Receipt emailed to the payer.",
    "Taken by phone.",
    "Standing order, usual reference.",
    "Payer rang to confirm that it had arrived.",
    "Second attempt; the first was declined.",
    "New card details taken with this payment.",
    "Paid through the portal.",
    "Paid by the payer's employer.",
    "Matched by name, as the reference was missing.",
    "Dispute opened and then withdrawn.",
    "Banked with the rest of the week's cheques.",
    "Returned by the bank, insufficient funds.",
    "Refunded in full at the payer's request.",
)
OWN_NOTES = (
    "{amount} confirmed on the bank statement of {received}.",
    "{id} came back unpaid; {amount} was debited from our account.",
)
CLERKS = ("AB", "DK", "EW", "JM", "LT", "MG", "PS", "TH")
ROUTINE_MEMOS = (
    "ACH PPD TRACE 0210{serial}",
    "ck #{serial} batch {batch}",
    "Online payment, conf {serial}",
    "VISA x{batch:04} auth {serial}",
    "INV-{serial} instalment {item}",
    "lockbox {batch}/{serial}",
    "rcpt {serial} front desk - {initials}",
)


def note_for(receipt: Receipt, chance: random.Random) -> str:
    wording = chance.choice((*STOCK_NOTES, *OWN_NOTES))
    return wording.format(id=receipt.id, amount=money(receipt.amount), received=receipt.received)


def memo_for(receipt: Receipt, chance: random.Random) -> str:
    """Routine text that no other receipt has."""
    return chance.choice(ROUTINE_MEMOS).format(
        serial=receipt.id[1:],
        batch=chance.randrange(10_000),
        item=receipt.applied_to,
        initials=chance.choice(CLERKS),
    )


def write_book(
    folder: Path, plans: list[Plan], share_with_notes: float = 0.0, *, own_memos: bool = False
) -> list[Path]:
    """The receipts are in order of date, as an export has them, and not grouped by plan."""
    folder.mkdir()
    paths = [folder / "plans.csv", folder / "receipts.csv"]
    with paths[0].open("w", newline="", encoding="utf-8") as stream:
        stream.write(
            "plan_id,contract_total,instalments,cadence,first_due,grace_days,late_fee,"
            "lapse_threshold,cure_days,as_at,system_paid_to_date,system_arrears\n"
        )
        for plan in plans:
            stream.write(
                f"{plan.id},{money(plan.total)},{len(plan.dues)},{plan.cadence},{plan.dues[0]},"
                f"{GRACE_DAYS},{money(LATE_FEE)},{money(plan.threshold)},{CURE_DAYS},{AS_AT},"
                f"{money(plan.paid)},{money(plan.arrears)}\n"
            )
    chance = random.Random(2)
    receipts = sorted((r for plan in plans for r in plan.receipts), key=attrgetter("received"))
    with paths[1].open("w", newline="", encoding="utf-8") as stream:
        stream.write("receipt_id,plan_id,received,amount,method,status,applied_to,memo,note\n")
        writer = csv.writer(stream, lineterminator="\n")
        for r in receipts:
            note = note_for(r, chance) if chance.random() < share_with_notes else ""
            paid = (r.id, f"P{r.id[1:-2]}", r.received, money(r.amount), "direct debit", r.status)
            memo = memo_for(r, chance) if own_memos else f"instalment {r.applied_to}"
            writer.writerow((*paid, r.applied_to, memo, note))
    return paths


def in_duckdb(plans: Path, receipts: Path, output: Path) -> None:
    with duckdb.connect() as database:
        database.execute(
            SQL, {"plans": str(plans), "receipts": str(receipts), "output": str(output)}
        )


def figures_in(path: Path) -> dict[str, list[str]]:
    with path.open(newline="", encoding="utf-8-sig") as stream:
        return {row["id"]: [row[name] for name in FIGURES] for row in csv.DictReader(stream)}


def measure(scale: float = 1.0) -> list[Measurement]:
    plans = list(invent_plans(max(round(100_000 * scale), 1)))
    size = f"{len(plans):,} plans with {sum(len(plan.receipts) for plan in plans):,} receipts"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        ours, theirs = folder / "ours.csv", folder / "theirs.csv"
        book = write_book(folder / "plain", plans)
        noted = write_book(folder / "noted", plans, share_with_notes=0.05)
        with_memos = write_book(folder / "memos", plans, own_memos=True)
        del plans
        one_pass = partial(dict_reader_pass, *book)
        plain, baseline = beside(one_pass, tieout("check", *book, "-o", ours))
        sql = timed(lambda: in_duckdb(*book, theirs))
        if figures_in(ours) != figures_in(theirs):
            raise RuntimeError("tieout and the SQL give different figures for the same book")
        lines, lines_baseline = beside(
            one_pass, tieout("check", *book, "-o", folder / "ours.jsonl")
        )
        notes, notes_baseline = beside(one_pass, tieout("check", *noted, "-o", ours))
        memos = run_tieout("check", *with_memos, "-o", ours)
        if figures_in(ours) != figures_in(theirs):
            raise RuntimeError("a routine memo changed a figure")
    return [
        Measurement(f"{size} to CSV", plain.seconds, ONE_PASS, baseline, 6, plain.megabytes, 600),
        Measurement("the same book's arithmetic in DuckDB SQL", sql, ONE_PASS, baseline),
        Measurement(
            "the same book with notes on 5% of its receipts",
            notes.seconds,
            ONE_PASS,
            notes_baseline,
            at_most=9,
            megabytes=notes.megabytes,
        ),
        Measurement(
            "the same book to JSON Lines",
            lines.seconds,
            ONE_PASS,
            lines_baseline,
            15,
            lines.megabytes,
        ),
        Measurement(
            "the same book with a routine memo of its own on every receipt",
            memos.seconds,
            "the book without",
            plain.seconds,
            2,
            memos.megabytes,
        ),
    ]
