from datetime import date

import pytest
import xlsxwriter

from tests.checks.plan.builders import (
    ACCOUNT_FILE,
    account,
    check,
    codes,
    on_time,
    plan,
    receipt,
    run,
    standing,
    write_book,
    write_table,
)


def book_of(count, rows=on_time, **terms):
    ids = [f"P-{n}" for n in range(1, count + 1)]
    receipts = [
        row | {"plan_id": name, "receipt_id": f"{name}/{row['receipt_id']}"}
        for name in ids
        for row in rows()
    ]
    return [plan(plan_id=name, **terms) for name in ids], receipts


def statuses(folder, **options):
    return {result.id: result.status for result in check(folder, **options)}


def test_a_servicers_own_columns_and_codes_through_a_map(tmp_path):
    book = tmp_path / "book"
    book.mkdir()
    (book / "a.csv").write_text(
        "Vertrag;Summe;Raten;Takt;Beginn\n007;600,00;6;mtl;10.01.2026\n", encoding="utf-8"
    )
    (book / "b.csv").write_text(
        "Receipt No;Vertrag;Date;Amt;State\n1;7;13.01.2026;250,00;OK\n2;7;13.02.2026;50,00;RL\n",
        encoding="utf-8",
    )
    names = tmp_path / "map.toml"
    names.write_text(
        '[columns.plans]\nVertrag = "plan_id"\nSumme = "contract_total"\nRaten = "instalments"\n'
        'Takt = "cadence"\nBeginn = "first_due"\n[columns.receipts]\nVertrag = "plan_id"\n'
        '[codes.status]\nRL = "reversed"\n[codes.cadence]\nmtl = "monthly"\n',
        encoding="utf-8",
    )
    (result,) = check(book, map=names, as_at="2026-03-20", date_order="dmy")
    assert (result.id, standing(result)) == ("007", "250.00 50.00 IN-ARREARS")


def test_a_workbook_holds_the_whole_book(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as workbook:
        for rows in ([plan(contract_total=600)], [receipt("R-1", 46032, 300)]):
            sheet = workbook.add_worksheet()
            for number, row in enumerate([rows[0], *(row.values() for row in rows)]):
                sheet.write_row(number, 0, list(row))
    (result,) = check(tmp_path)
    assert standing(result) == "300.00 0.00 CURRENT"
    assert result.evidence["paid_to_date"][0].sheet == "Sheet2"


@pytest.mark.parametrize(
    "line", ["R-9,P-2,2026-03-11,lots", "R-9,P-2,,5.00", "R-9,P-2,2026-03-11,1,5", "R,9,P-2,1,2"]
)
def test_a_bad_row_spoils_only_its_own_account(tmp_path, line):
    write_book(tmp_path, *book_of(2))
    with (tmp_path / "receipts.csv").open("a", encoding="utf-8") as stream:
        stream.write(f"{line}\n")
    found = statuses(tmp_path)
    assert (found["P-1"], found["P-2"]) == ("clear", "unreadable")


def test_currencies_are_never_converted(tmp_path):
    euros = account(tmp_path, on_time(r2={"currency": "EUR"}), terms={"currency": "USD"})
    assert "converts nothing" in euros.error
    assert account(tmp_path, on_time(r2={"currency": "eur"})).currency == "EUR"


def test_receipts_with_no_plan_and_plans_with_no_receipts_are_reported(tmp_path):
    write_book(tmp_path, [plan(), plan(plan_id="P-2")], on_time(r3={"plan_id": "P-9"}))
    _, silent, stray = check(tmp_path)
    assert "no_receipts" in codes(silent, "info")
    assert (stray.kind, stray.id, str(stray.at_stake)) == ("orphan", "P-9", "100.00")


def test_a_repeated_plan_is_checked_once_unless_its_rows_disagree(tmp_path):
    (once,) = check(write_book(tmp_path, [plan(), plan()], on_time()))
    assert (once.status, codes(once, "info")) == ("clear", ["repeated_id"])
    (torn,) = check(write_book(tmp_path, [plan(), plan(late_fee="9")], on_time()))
    assert "repeated" in torn.error


@pytest.mark.parametrize("shared_cell", [{"receipt_id": "R-7"}, {"reference": "pi_7"}])
def test_one_payment_on_two_plans_is_reported_on_both(tmp_path, shared_cell):
    plans, rows = book_of(3)
    rows[0] |= shared_cell
    rows[3] |= shared_cell
    found = [codes(result) for result in check(write_book(tmp_path, plans, rows))]
    # The last result is the question about them.
    assert found == [["repeated_id"], ["repeated_id"], [], []]


def test_receipts_numbered_within_each_plan_are_no_repeats(tmp_path):
    plans, rows = book_of(3)
    rows = [row | {"receipt_id": row["receipt_id"][-1]} for row in rows]
    assert set(statuses(write_book(tmp_path, plans, rows)).values()) == {"clear"}


def test_a_book_with_no_as_at_date_is_refused_once(tmp_path):
    plans, rows = book_of(3)
    write_book(tmp_path, [{k: v for k, v in row.items() if k != "as_at"} for row in plans], rows)
    (refusal,) = check(tmp_path)
    assert "--as-at" in refusal.error
    assert set(statuses(tmp_path, as_at="2026-03-20").values()) == {"clear"}


@pytest.mark.parametrize(("half", "lacking"), [(0, "receipts"), (1, "plans")])
def test_half_a_book_is_refused_once(tmp_path, half, lacking):
    (refusal,) = check(write_table(tmp_path / "half.csv", book_of(3)[half]))
    assert f"no {lacking} table" in refusal.error


def test_a_file_that_could_not_be_read_may_hold_the_missing_receipts(tmp_path):
    plans, rows = book_of(3)
    write_book(tmp_path, plans, rows[:5])
    assert list(statuses(tmp_path).values()) == ["clear", "attention", "attention"]
    (tmp_path / "march.csv").write_bytes(b"")
    _, whole, short, silent = check(tmp_path)
    assert (whole.status, short.status) == ("undecided", "undecided")
    assert (silent.fields["verdict"], codes(silent)) == (None, ["receipts_missing"])


def test_another_checks_unreadable_file_leaves_a_lapse_plain(tmp_path):
    write_book(tmp_path, [plan()], [])
    stub = "Employee\n--------\nA. B.\n\nPay Frequency\n-------------\nweekly\n\nPay Period End"
    (tmp_path / "stub.txt").write_text(stub, encoding="utf-8")
    cut, lapsed = check(tmp_path)
    assert (cut.check, cut.status) == ("income", "unreadable")
    assert (lapsed.fields["verdict"], lapsed.status) == ("LAPSED", "attention")


def test_an_export_that_starts_part_way_is_no_book_of_lapses(tmp_path):
    write_book(tmp_path, *book_of(3, rows=lambda: on_time()[2:]))
    results, finished = run(tmp_path)
    assert {result.fields["verdict"] for result in results} == {None}
    assert "run from 2026-03-10 to 2026-03-10" in finished.notices[0].message
    assert "3 plans that began before" in finished.notices[1].message
    stated = check(tmp_path, covers="2026-01-01..2026-03-20")
    assert {result.fields["verdict"] for result in stated} == {"FEE-DUE"}


def test_payers_who_never_paid_are_lapsed_however_late_the_receipts_start(tmp_path):
    plans = [*book_of(4)[0], plan(plan_id="P-9", first_due="2026-03-10")]
    results = check(write_book(tmp_path, plans, [receipt("R-1", "2026-03-10", plan_id="P-9")]))
    assert [result.fields["verdict"] for result in results] == ["LAPSED"] * 4 + ["CURRENT"]


def test_late_payers_whose_first_rows_open_their_plans_are_simply_late(tmp_path):
    write_book(tmp_path, *book_of(3, rows=lambda: on_time(r3={"applied_to": "1"})[2:]))
    assert {result.fields["verdict"] for result in check(tmp_path)} == {"FEE-DUE"}


def test_a_few_old_plans_among_many_new_ones_still_show_a_late_start(tmp_path):
    plans, rows = book_of(9, rows=lambda: on_time()[2:])
    plans[3:] = [row | {"first_due": "2026-03-10"} for row in plans[3:]]
    verdicts = [result.fields["verdict"] for result in check(write_book(tmp_path, plans, rows))]
    assert verdicts == [None] * 3 + ["CURRENT"] * 6


def test_one_old_row_does_not_hide_a_late_start(tmp_path):
    plans, rows = book_of(120, rows=lambda: on_time()[2:])
    write_book(tmp_path, plans, [*rows, receipt("R-0", "2025-01-10")])
    assert {result.fields["verdict"] for result in check(tmp_path)} == {None}


@pytest.mark.parametrize("rows", [[], [receipt("R-1", "2026-01-10", plan_id="1")]])
def test_receipts_that_join_no_plan_make_no_book_of_lapses(tmp_path, rows):
    results = check(write_book(tmp_path, book_of(10)[0], rows))
    assert {r.fields["verdict"] for r in results if r.kind == "account"} == {None}


def test_a_plan_with_no_receipts_is_open_where_the_system_counts_some(tmp_path):
    assert account(tmp_path, [], terms={"system_paid_to_date": "300"}).status == "undecided"
    assert account(tmp_path, [], terms={"system_paid_to_date": "0"}).status == "attention"


def test_a_plans_table_with_no_plan_is_refused(tmp_path):
    write_book(tmp_path, [plan(plan_id="")], on_time())
    (refusal,) = check(tmp_path)
    assert "no row of it has a plan id" in refusal.error


def test_one_payer_who_started_late_is_simply_late(tmp_path):
    assert standing(account(tmp_path, on_time()[2:])) == "100.00 200.00 FEE-DUE"
    counted_more = account(tmp_path, on_time()[2:], terms={"system_paid_to_date": "300"})
    assert codes(counted_more) == ["receipts_missing"]
    assert codes(account(tmp_path, on_time(r3={"applied_to": "3"})[2:])) == ["receipts_missing"]


def test_an_opening_figure_stands_for_what_came_before(tmp_path):
    opening = {"opening_date": "2026-03-01", "opening_paid": "200.00"}
    for rows in (on_time(r3={"applied_to": "3"})[2:], on_time()):
        result = account(tmp_path, rows, terms=opening)
        assert (standing(result), result.status) == ("300.00 0.00 CURRENT", "clear")


def test_an_opening_date_without_its_figure_is_not_an_opening_of_nothing(tmp_path):
    opening = {"opening_date": "2026-03-01", "opening_paid": ""}
    assert codes(account(tmp_path, on_time()[2:], terms=opening)) == ["receipts_missing"]
    assert account(tmp_path, on_time(), terms=opening).status == "clear"


def test_a_row_that_the_opening_figure_holds_can_still_be_removed(tmp_path):
    opening = {"opening_date": "2026-03-01", "opening_paid": "200.00"}
    rows = on_time(r2={"note": "Gone."})[1:]
    result = account(tmp_path, rows, terms=opening, script={"Gone.": "removed"})
    assert standing(result) == "200.00 100.00 FEE-DUE"


def test_an_opening_figure_from_after_the_as_at_date_is_refused(tmp_path):
    result = account(tmp_path, [], terms={"opening_date": "2026-04-01", "opening_paid": "200"})
    assert "after the as-at date" in result.error


def test_receipts_with_an_unknown_heading_are_not_taken_for_notes(tmp_path):
    row = {
        "Beleg": "R-1",
        "plan_id": "P-1",
        "date": "2026-01-10",
        "worth": "9.00",
        "x": "3.00",
        "note": "",
    }
    (refusal,) = check(write_table(tmp_path / "receipts.csv", [row]))
    assert "no heading means amount" in refusal.error


def test_an_account_number_serves_as_the_plan_id_where_there_is_no_other(tmp_path):
    def by_account(rows):
        return [{"Account No" if k == "plan_id" else k: v for k, v in row.items()} for row in rows]

    write_table(tmp_path / "plans.csv", by_account([plan()]))
    write_table(tmp_path / "receipts.csv", by_account(on_time()))
    assert statuses(tmp_path) == {"P-1": "clear"}


def test_lateness_after_the_period_covered_is_open(tmp_path):
    result = account(tmp_path, on_time()[:2], covers=(date(2026, 1, 1), date(2026, 2, 28)))
    assert result.status == "undecided"


def test_a_text_file_never_takes_receipts_from_a_table(tmp_path):
    write_book(tmp_path, [plan(plan_id="P-2")], [receipt("R-9", "2026-03-15", "200.00")])
    (tmp_path / "account.txt").write_text(ACCOUNT_FILE, encoding="utf-8")
    assert standing(check(tmp_path)[0]) == "1600.00 200.00 FEE-DUE"


def test_the_summary_keeps_currencies_apart(tmp_path):
    plans, rows = book_of(3, system_paid_to_date="300")
    plans[0] |= {"currency": "EUR"}
    plans[1] |= {"currency": "USD", "system_paid_to_date": "200", "system_arrears": "100"}
    plans[2] |= {"currency": "USD"}
    _, finished = run(write_book(tmp_path, plans, rows[:-1]))
    summary = {
        section.title: [" ".join(map(str, row.cells)) for row in section.rows if row.cells[1]]
        for section in finished.summary
        if section.name is None and not section.title.startswith("Month-end proof")
    }
    assert summary == {
        "Tied to the files (EUR)": ["System: Paid to date 300.00 300.00 0.00"],
        "Tied to the files (USD)": [
            "System: Arrears 100.00 0.00 100.00",
            "System: Paid to date 500.00 500.00 0.00",
        ],
        "Plans by verdict (EUR)": ["CURRENT 1 0.00"],
        "Plans by verdict (USD)": ["FEE-DUE 1 100.00", "CURRENT 1 0.00"],
        "Arrears by age (USD)": ["Up to 30 days 1 100.00"],
        "Where the system differs (USD)": [
            "Paid to date overstated 1 100.00",
            "Paid to date understated 1 100.00",
            "Arrears overstated 1 100.00",
        ],
        "Shown as late, but paid up (USD)": ["P-2 100.00  CURRENT"],
    }


@pytest.mark.parametrize(
    ("terms", "setting"),
    [
        ({"as_at": "2026-04-10"}, "plan.due_today_is_arrears=false"),
        ({"contract_total": "602.00"}, "plan.rounding=nearest --set plan.rounding_unit=1"),
        ({"contract_total": "606.00"}, "plan.tolerance=5"),
        ({"contract_total": "900.00"}, None),
    ],
)
def test_one_way_of_differing_is_said_once_with_its_setting(tmp_path, terms, setting):
    _, finished = run(write_book(tmp_path, *book_of(3, system_arrears="0.00", **terms)))
    warnings = [notice.message for notice in finished.notices if notice.warning]
    assert [message.partition("under --set ")[2] for message in warnings] == [setting] * bool(
        setting
    )
