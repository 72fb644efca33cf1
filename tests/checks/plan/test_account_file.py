import re
from datetime import date

import pytest

import tieout
from tests.checks.plan.builders import (
    ACCOUNT_FILE,
    Script,
    account_file,
    check,
    codes,
    plan,
    standing,
    write_table,
)
from tieout.checks.contract import Context
from tieout.checks.plan import CHECK
from tieout.core.evidence import Evidence
from tieout.core.forms import FilledForm, Quoted
from tieout.pipeline.rulebooks import choose_rulebooks

ROW = "  R-102    2026-02-14    200.00  direct debit  POSTED    2           instalment 2\n"
LEDGER_HEADINGS = ACCOUNT_FILE.partition("RECEIPTS LEDGER\n")[2].splitlines()[0]
REGISTER = plan(
    contract_total="1800",
    down_payment="1200",
    instalments="3",
    first_due="2026-01-14",
    lapse_threshold="400",
)


def spelled(form):
    def spell(found):
        return date.fromisoformat(found[0]).strftime(form)

    return re.sub(r"\d{4}-\d\d-\d\d", spell, ACCOUNT_FILE)


def notes_read(folder, text):
    reader = Script()
    (folder / "account.txt").write_text(text, encoding="utf-8")
    list(tieout.check([folder], reader=reader))
    return [question.note for question in reader.asked]


def test_an_account_that_the_system_has_right_is_clear(tmp_path):
    result = account_file(tmp_path)
    assert (standing(result), result.status) == ("1600.00 200.00 FEE-DUE", "clear")
    assert result.fields["system_agrees"] is True


@pytest.mark.parametrize(
    "text",
    [
        re.sub("  +", "\t", ACCOUNT_FILE),
        re.sub(" +", " ", ACCOUNT_FILE),
        re.sub("(?m)^ +", "", ACCOUNT_FILE),
        ACCOUNT_FILE.replace(" ", "\u00a0"),
        ACCOUNT_FILE.replace("\n", "  \n\n"),
        ACCOUNT_FILE.lower().replace("p-1", "P-1").replace("fee-due", "FEE-DUE"),
        ACCOUNT_FILE.replace("down payment", "Deposit:").replace("nstalment", "nstallment"),
        ACCOUNT_FILE.replace("direct debit  POSTED", "standing order POSTED"),
        ACCOUNT_FILE.replace("POSTED", "      "),
        ACCOUNT_FILE.replace("RETURNED ", "CHARGED BACK"),
        re.sub(r"\b(1?)(\d+\.00)", lambda m: f"${m[1]}{',' * (len(m[0]) > 6)}{m[2]}", ACCOUNT_FILE),
        ACCOUNT_FILE.replace(".00", ",00"),
        spelled("%d/%m/%Y"),
        spelled("%m/%d/%y"),
        spelled("%d %B %Y"),
        spelled("%a, %b %d, %Y"),
        ACCOUNT_FILE.replace("ACCOUNT NOTES", "=" * 40),
        ACCOUNT_FILE.replace("1200.00   due", "1200.00\n  down payment due  "),
        ACCOUNT_FILE.replace("-14    200.00\n", "-14    200.00  open\n"),
        ACCOUNT_FILE.replace(ROW, f"{ROW}      Page 1 of 2\n\f{LEDGER_HEADINGS}\n"),
    ],
    ids=lambda text: "",
)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, text):
    clean, result = account_file(tmp_path), account_file(tmp_path, text)
    assert (result.fields, result.status) == (clean.fields, "clear")


def test_the_ledgers_columns_may_come_in_any_order(tmp_path):
    ledger = (
        "RECEIPTS LEDGER\n"
        "  DATE        RECEIPT  STATUS    REFERENCE   AMOUNT\n"
        "  2026-01-02  R-100    POSTED    pi_1       1600.00\n"
        "  2026-03-14  R-103    RETURNED              200.00\n"
        "ACCOUNT STANDING"
    )
    text = re.sub("(?s)RECEIPTS LEDGER.*ACCOUNT STANDING", ledger, ACCOUNT_FILE)
    assert standing(account_file(tmp_path, text)) == "1600.00 200.00 FEE-DUE"


def test_a_file_cut_at_any_line_is_unreadable(tmp_path):
    lines = ACCOUNT_FILE.splitlines(keepends=True)
    for length in range(1, len(lines)):
        (tmp_path / f"{length}.txt").write_text("".join(lines[:length]), encoding="utf-8")
    assert {result.status for result in check(tmp_path)} == {"unreadable"}


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        (ROW, ROW.replace("200.00", "2OO.00"), "line 24"),
        (ROW, ROW.replace("02-14", "02-30"), 'line 24: "2026-02-30" is not a date'),
        (ROW, f"{ROW}      NOTE: Fine.\n  R-9      soon   200.00  card  POSTED\n", "line 26"),
        ("monthly", "whenever", "is not a cadence"),
        ("3   monthly", "9999   monthly", "limit of 5,000"),
        ("As at: 2026-03-20", "", "--as-at"),
        ("  late fee", "  late fee 5.00\n  late fee", "stated twice"),
    ],
)
def test_a_line_that_cannot_be_read_is_named(tmp_path, good, bad, said):
    result = account_file(tmp_path, ACCOUNT_FILE.replace(good, bad))
    assert (result.status, result.id) == ("unreadable", "P-1")
    assert said in result.error


def test_a_term_that_is_not_known_is_never_skipped_in_silence(tmp_path):
    text = ACCOUNT_FILE.replace("  late fee", "  interest 5%\n  late fee")
    assert codes(account_file(tmp_path, text)) == ["line_not_read"]


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ("  late fee", "  signed on  2 January 2026"),
        ("  instalments", "  payments by  card"),
        ("  arrears", "  balance  200.00"),
        ("  arrears", "  paid ahead  0.00"),
    ],
)
def test_a_line_that_cannot_change_the_figures_is_only_pointed_out(tmp_path, above, line):
    result = account_file(tmp_path, ACCOUNT_FILE.replace(above, f"{line}\n{above}"))
    assert (result.status, codes(result, "info")[0]) == ("clear", "line_not_read")


@pytest.mark.parametrize("above", ["SCHEDULE", "ACCOUNT STANDING", "ACCOUNT NOTES"])
@pytest.mark.parametrize(
    ("line", "status"),
    [("Rang on 14.02.2026 from 555 0100.", "clear"), ("A-1 2026-03-01 -30.00", "attention")],
)
def test_a_section_that_is_not_known_is_read_as_notes(tmp_path, above, line, status):
    text = ACCOUNT_FILE.replace(above, f"OTHER MATTERS\n  {line}\n\n{above}")
    result = account_file(tmp_path, text)
    assert (standing(result), result.status) == ("1600.00 200.00 FEE-DUE", status)
    assert result.findings[0].code == "section_not_known"
    assert notes_read(tmp_path, text) == [line]


def test_a_note_at_the_margin_is_not_lost_as_a_heading(tmp_path):
    assert notes_read(tmp_path, f"{ACCOUNT_FILE}CHEQUE BOUNCED\n") == ["CHEQUE BOUNCED"]


def test_a_receipt_applied_to_a_fee_is_cited(tmp_path):
    text = ACCOUNT_FILE.replace("POSTED    2  ", "POSTED    FEE")
    assert codes(account_file(tmp_path, text)) == ["misapplied"]


def test_the_files_own_as_at_date_comes_first(tmp_path):
    assert account_file(tmp_path, as_at="2026-01-20").as_at == date(2026, 3, 20)


def test_a_printed_schedule_that_is_not_the_terms_is_reported(tmp_path):
    text = ACCOUNT_FILE.replace("2           2026-02-14", "2           2026-02-15")
    assert codes(account_file(tmp_path, text)) == ["schedule_differs"]


def test_wrapped_notes_are_read_whole_and_others_apart(tmp_path):
    row_note = "      NOTE: The bank wrote.\n            R-102 came back.\n"
    notes = (
        "  The payer rang and asked for the plan to be moved to\n"
        "  Fridays.\n"
        "  CONTACT BY EMAIL\n"
        "  Varied.\n"
        "    It runs on.\n"
        "  Schedule\n"
    )
    assert notes_read(tmp_path, ACCOUNT_FILE.replace(ROW, ROW + row_note) + notes) == [
        "The bank wrote. R-102 came back.",
        "The payer rang and asked for the plan to be moved to Fridays.",
        "CONTACT BY EMAIL",
        "Varied. It runs on.",
        "Schedule",
    ]


def test_a_last_note_that_stops_short_is_pointed_out(tmp_path):
    cut = account_file(tmp_path, f"{ACCOUNT_FILE}  Varied to 8 of 20")
    whole = account_file(tmp_path, f"{ACCOUNT_FILE}  Varied to 8 of 20\n")
    assert set(codes(cut, "info")) - set(codes(whole, "info")) == {"may_be_cut_off"}


def test_a_print_run_holds_several_accounts(tmp_path):
    both = ACCOUNT_FILE + "\f" + ACCOUNT_FILE.replace("P-1", "P-2")
    (tmp_path / "run.txt").write_text(both, encoding="utf-8")
    assert [(r.id, r.status) for r in check(tmp_path)] == [("P-1", "clear"), ("P-2", "clear")]


def test_the_register_outranks_the_file(tmp_path):
    write_table(tmp_path / "register.csv", [REGISTER, plan(plan_id="P-2")])
    assert [result.status for result in check(tmp_path)] == ["unreadable"]
    assert account_file(tmp_path).status == "clear"
    write_table(tmp_path / "register.csv", [REGISTER | {"grace_days": "10"}])
    result = account_file(tmp_path)
    assert (result.fields["verdict"], codes(result)[0]) == ("IN-ARREARS", "terms_differ")


def test_the_registers_notes_are_read_with_the_files_own(tmp_path):
    write_table(tmp_path / "register.csv", [REGISTER | {"notes": "Moved house."}])
    write_table(tmp_path / "notes.csv", [{"plan_id": "P-1", "note": "Varied."}])
    assert notes_read(tmp_path, f"{ACCOUNT_FILE}  Moved house.\n") == ["Moved house.", "Varied."]


def test_a_filled_form_goes_through_the_same_engine():
    def quoted(cells):
        return {n: Quoted(text, Evidence("letter.txt", 1, text)) for n, text in cells.items()}

    row = quoted({"received": "10 January 2026", "amount": "$250.00"})
    filled = FilledForm("letter.txt", quoted(plan()), {"receipts": [row]})
    context = Context(choose_rulebooks((), {}).in_force, date(2026, 3, 20))
    index = CHECK.index(CHECK.parse_form(filled, context), context)
    (case,) = (outcome for subject in index.subjects() for outcome in index.build(subject))
    result = case.assess({})
    assert (standing(result), codes(result, "info")) == ("250.00 50.00 FEE-DUE", [])


def test_a_file_may_state_that_its_plan_ended(tmp_path):
    text = ACCOUNT_FILE.replace("  late fee ", "  cancelled on   2026-03-01\n  late fee ")
    result = account_file(tmp_path, text)
    assert (standing(result), str(result.fields["balance"])) == ("1600.00 0.00 CURRENT", "0.00")
