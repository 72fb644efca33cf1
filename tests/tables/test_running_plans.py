"""Columns and exports that only the run of a book's payments can explain."""

from itertools import cycle

import pytest

from tests.tables.books import paid

IDS = [f"A-{number}" for number in range(5)]
DAYS = ("2025-11-15", "2025-12-15", "2026-01-15", "2026-02-15")
ASKED, CLEAR = "400.00 undecided", "400.00 clear"


def plans(headings="Total,Instalments", *cells):
    rows = zip(IDS, cycle(cells or ["1200.00,12"]))
    return f"Plan,{headings},Frequency,First Due\n" + "".join(
        f"{id},{own},monthly,{DAYS[0]}\n" for id, own in rows
    )


def ledger(heading="Memo", *cells, days=DAYS):
    rows = zip([(id, day) for id in IDS for day in days], cycle(cells or [""]))
    return f"Receipt,Plan,Date,Amount,{heading}\n" + "".join(
        f"{700 + n},{id},{day},100.00,{cell}\n" for n, ((id, day), cell) in enumerate(rows)
    )


@pytest.mark.parametrize(
    ("heading", "cells", "outcome"),
    [
        ("Stage", ["Lodged", "Queried", "Parked", "Bumped", "Lapsed"], ASKED),
        ("Where", ["Paid", "Pending", "Parked", "Bumped", "Lapsed"], ASKED),
        ("Tila", ["Maksettu", "Hylatty", "Odottaa", "Palautettu", "Peruttu"], ASKED),
        ("Where", ["North", "South", "East", "West", "Central"], CLEAR),
        ("Where", ["Leeds"] * 5 + ["York"] * 3 + sorted(["Hull", "Ripon", "Selby"] * 4), CLEAR),
        ("Which", ["Booking", "1 of 9", "2 of 9", "3 of 9", "4 of 9"], CLEAR),
        ("For", ["Deposit", "Instalment 1", "Instalment 2", "Instalment 3"], CLEAR),
        ("For", ["Uniform", "Instalment 1", "Instalment 2", "Instalment 3"], ASKED),
    ],
)
def test_evenly_spread_words_may_be_statuses(tmp_path, heading, cells, outcome):
    export = ledger(heading, *cells)
    assert paid(tmp_path, export, plans=plans())["A-0"] == outcome


@pytest.mark.parametrize(
    ("heading", "cell", "outcome"),
    [
        ("Payee", "Ida Brook", ASKED),
        ("Refund Method", "Card", ASKED),
        ("Id", "re_3Nab1", ASKED),
        ("Memo", "Overpayment", ASKED),
        ("Payer", "Ida Brook", CLEAR),
    ],
)
def test_an_untitled_export_on_an_unpaid_due_date_may_be_refunds(tmp_path, heading, cell, outcome):
    first = ledger("Clerk", "JK").replace(f"703,A-0,{DAYS[-1]},100.00,JK\n", "")
    untitled = f"Plan,Date,Amount,{heading}\nA-0,{DAYS[-1]},100.00,{cell}\n"
    assert paid(tmp_path, first, untitled, plans=plans())["A-0"] == outcome


@pytest.mark.parametrize(
    ("owed", "outcome"),
    [
        ((900, 1300, 800, 1100, 700), CLEAR),
        ((300, 1300, 800, 1100, 700), ASKED),
        ((900, 0, 0, 0, 0), "400.00 attention"),
    ],
)
def test_a_debt_beyond_all_that_has_fallen_due_is_no_arrears(tmp_path, owed, outcome):
    table = plans("Instalment,Total Outstanding", *(f"100.00,{sum}.00" for sum in owed))
    assert paid(tmp_path, ledger(), plans=table)["A-0"] == outcome


@pytest.mark.parametrize(
    ("heading", "days", "is_asked"),
    [("Service Hold", DAYS, False), ("Service Hold", DAYS[:2], True), ("Written Off", DAYS, True)],
)
def test_a_mark_on_every_plan_is_idle_while_payers_pay(tmp_path, heading, days, is_asked):
    table = plans(f"Total,Instalments,{heading}", "1200.00,12,Y")
    assert ("table" in paid(tmp_path, ledger(days=days), plans=table)) == is_asked


@pytest.mark.parametrize(("memo", "outcome"), [("Late fee assessed", CLEAR), ("Assessed", None)])
def test_a_small_row_of_an_unknown_type_may_be_described_as_a_fee(tmp_path, memo, outcome):
    export = ledger("Type,Memo", "PMT,") + f"790,A-0,2026-02-20,15.00,XQ7,{memo}\n"
    assert paid(tmp_path, export, plans=plans())["A-0"] == (outcome or "415.00 undecided")
