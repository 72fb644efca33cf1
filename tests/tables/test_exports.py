"""Any order, any split and any overlap of a ledger's exports give the results of the whole."""

import tempfile
from datetime import date, timedelta
from itertools import pairwise
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tables.books import PAID_UP, PLANS, RECEIPTS, paid, results, with_column

START = date(2026, 1, 15)
ROWS = st.lists(
    st.tuples(
        st.integers(0, 12),
        st.sampled_from(["A-1", "A-2"]),
        st.sampled_from(["50.00", "100.00"]),
        st.sampled_from(["Posted", "Posted", "Returned"]),
    ),
    min_size=1,
    max_size=12,
)


def export(rows, has_ids):
    lines = [
        f"{f'R{number},' * has_ids}{plan},{START + timedelta(day * 3)},{amount},{status}"
        for number, (day, plan, amount, status) in rows
    ]
    return "\n".join([f"{'Receipt,' * has_ids}Plan,Date,Amount,Status", *lines, ""])


def outcome(*exports):
    with tempfile.TemporaryDirectory() as folder:
        found = results(Path(folder), *exports)
    return {r.key: (r.status, r.fields, [finding.code for finding in r.findings]) for r in found}


@settings(max_examples=30)
@given(ROWS, st.booleans(), st.data())
def test_exports_of_overlapping_periods(rows, has_ids, data):
    ledger = list(enumerate(sorted(rows)))
    cuts = [0, *sorted(data.draw(st.lists(st.integers(0, 13), max_size=3))), 13]
    parts = []
    for first, stop in pairwise(cuts):
        days = range(first - data.draw(st.integers(0, 5)), stop)
        parts.append([row for row in ledger if row[1][0] in days])
    exports = [export(part, has_ids) for part in data.draw(st.permutations(parts)) if part]
    assert outcome(*exports) == outcome(export(ledger, has_ids))


@settings(max_examples=15)
@given(ROWS, st.data())
def test_rows_with_ids_may_be_dealt_out_in_any_way(rows, data):
    ledger = list(enumerate(sorted(rows)))
    hands = [data.draw(st.sets(st.integers(0, 2), min_size=1)) for _ in ledger]
    parts = [[r for r, own in zip(ledger, hands, strict=True) if n in own] for n in range(3)]
    figures = [
        {key: (status, fields) for key, (status, fields, _) in outcome(*exports).items()}
        for exports in ([export(p, True) for p in parts if p], [export(ledger, True)])
    ]
    assert figures[0] == figures[1]


def in_both_orders(tmp_path_factory, first, second, **options):
    found = [
        paid(tmp_path_factory.mktemp("book"), *exports, **options)
        for exports in ((first, second), (second, first))
    ]
    assert found[0] == found[1]
    return found[0]


def test_the_later_status_stands_even_where_both_exports_end_on_one_day(tmp_path_factory):
    earlier = with_column("Status", "Posted", "Posted", "Posted", "Pending")
    later = with_column("Status", "Posted", "Posted", "Returned", "Posted")
    found = in_both_orders(tmp_path_factory, earlier, later)
    assert found == PAID_UP | {"A-1": "100.00 attention"}


def test_a_corrected_amount_replaces_the_first(tmp_path_factory):
    earlier = "Receipt,Plan,Date,Amount\n1,A-1,2026-01-15,1000.00\n2,A-2,2026-01-15,50.00\n"
    assert in_both_orders(tmp_path_factory, earlier, RECEIPTS) == PAID_UP


def test_row_numbers_that_start_again_each_month_are_other_rows(tmp_path):
    january, february = (
        f"Receipt,Plan,Date,Amount\n1,A-1,2026-0{month}-15,100.00\n2,A-2,2026-0{month}-15,50.00\n"
        for month in (1, 2)
    )
    assert paid(tmp_path, january, february) == PAID_UP


def test_equal_rows_of_two_logs_that_share_nothing_else_are_two_payments(tmp_path_factory):
    desk = "Plan,Date,Amount\nA-1,2026-01-15,100.00\nA-2,2026-01-15,30.00\n"
    post = "Plan,Date,Amount\nA-1,2026-01-15,100.00\nA-2,2026-01-15,70.00\n"
    assert in_both_orders(tmp_path_factory, desk, post) == PAID_UP


def test_next_weeks_plans_replace_this_weeks(tmp_path_factory):
    this_week = with_column("Paid To Date", "100.00", "50.00", table=PLANS.replace("600.", "6000."))
    next_week = with_column("Paid To Date", "200.00", "100.00", table=PLANS)
    assert in_both_orders(tmp_path_factory, this_week, next_week, plans=RECEIPTS) == PAID_UP


def test_plans_that_differ_where_nothing_tells_the_later_are_not_guessed(tmp_path_factory):
    found = in_both_orders(tmp_path_factory, PLANS, PLANS.replace("600.", "6000."), plans=RECEIPTS)
    assert found == PAID_UP | {"A-2": "unreadable"}
