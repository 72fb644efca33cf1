"""Exports that come one month at a time, each with its own --covers."""

import pytest

from tests.desk.builders import save

MONTHS = {1: "2026-01-01..2026-01-31", 2: "2026-02-01..2026-02-28", 3: "2026-03-01..2026-03-31"}
ORDERS = pytest.mark.parametrize(
    ("months", "unstated"), [((1, 3), None), ((3, 1), None), ((1, 3, 2), None), ((1, 2, 3), 1)]
)


def add(files, month, unstated):
    covers = None if month == unstated else MONTHS[month]
    results = save(files, "monthly", as_at="2026-03-31", covers=covers)
    return {result.id: result for result in results}


@ORDERS
def test_a_draft_is_judged_in_each_month_that_came_and_in_no_other(months, unstated):
    drafts = "".join(f"D{month},P1,2026-0{month}-10,11000,\n" for month in MONTHS)
    save({"drafts.csv": "filing_id,patron_id,gaming_day,cash_in,cash_out\n" + drafts}, "monthly")
    for month in months:
        row = f"T{month},2026-0{month}-10 12:00,P1,chip_purchase_cash,11000.00\n"
        log = "transaction_id,timestamp,patron_id,type,amount\n" + row
        results = add({f"log{month}.csv": log}, month, unstated)
    totals = {month: results[f"D{month}"].fields["log_qualifying_total"] for month in MONTHS}
    assert totals == {month: 11000 if month in months else None for month in MONTHS}


@ORDERS
def test_a_missing_month_is_doubted_only_for_the_plans_that_had_begun(months, unstated):
    plans = (
        "plan_id,contract_total,instalments,cadence,first_due,opening_paid\n"
        "OLD,600.00,6,monthly,2025-12-15,100.00\nNEW,600.00,6,monthly,2026-03-15,\n"
    )
    save({"plans.csv": plans}, "monthly")
    for month in months:
        owners = ("OLD", "NEW") if month == 3 else ("OLD",)
        rows = "".join(f"{plan}-{month},{plan},2026-0{month}-15,100.00\n" for plan in owners)
        results = add(
            {f"in{month}.csv": "receipt_id,plan_id,received,amount\n" + rows}, month, unstated
        )
    assert results["OLD"].fields["paid_to_date"] == 100 + 100 * len(months)
    doubts = [doubt.meaning for doubt in results["OLD"].alternatives]
    missing = [] if 2 in months else ["No export of receipts covers 2026-02-01 to 2026-02-28."]
    assert doubts == missing
    assert results["NEW"].status == "clear"
