"""FinCEN's answer to a batch."""

import pytest

from tests.checks.filing.builders import DAY, activity, batch, codes, message, patron, row, table

LOG = [row("A", "10:00", 7000), row("B", "20:00", 5000, "front_money_deposit")]
DETAILS = [(18, 7000), (55, 5000)]
BSA_ID = "31000000004417"


def answer(*errors, bsa_id=BSA_ID, status="A", level="WARN"):
    listed = "".join(
        f'<EFilingActivityErrorXML SeqNum="9{number}"><ErrorLevelText>{level}</ErrorLevelText>'
        f"<ErrorText>Wrong.</ErrorText><ErrorTypeCode>{code}</ErrorTypeCode>"
        "</EFilingActivityErrorXML>"
        for number, code in enumerate(errors)
    )
    return (
        f'<?xml version="1.0"?>\n<EFilingBatchXML SeqNum="1" StatusCode="{status}">'
        f'\n<EFilingActivityXML SeqNum="1"><BSAID>{bsa_id}</BSAID>{listed}</EFilingActivityXML>\n'
        "</EFilingBatchXML>\n"
    )


@pytest.fixture
def answered(casino):
    def run(text, **more):
        files = {"sent.xml": batch(activity(DETAILS)), "answer.xml": text, **more}
        return casino(LOG, [patron()], files=files, as_at="2026-06-01")

    return run


@pytest.mark.parametrize("errors", [(), ("C26",)])
def test_a_report_accepted_with_at_most_a_warning_is_clear(answered, errors):
    [result] = answered(answer(*errors)).results
    fields = [result.fields[name] for name in ("filing_status", "bsa_id", "days_to_file")]
    assert (result.status, fields) == ("clear", ["acknowledged", BSA_ID, 9])
    assert ("C26" in codes(result, "info")) == bool(errors)


def test_a_primary_error_dates_the_correction(answered):
    result = answered(answer("C33")).draft
    assert codes(result) == ["C33", "correction_due"]
    assert str(result.fields["correct_by"]) == str(result.deadline) == "2026-06-19"
    assert BSA_ID in message(result, "correction_due")


def test_a_correction_settles_the_primary_error(answered):
    later = batch(activity(DETAILS, filed="20260530", corrects=True))
    results = answered(answer("C33"), **{"later.xml": later}).results
    assert sorted((r.id, r.status, r.fields["filing_status"]) for r in results) == [
        ("later#1", "clear", "draft"),
        ("sent#1", "clear", "superseded"),
    ]


def test_a_rejection_does_not_stop_the_clock(answered):
    result = answered(answer("A9", bsa_id="", status="R", level="FATAL")).draft
    assert result.fields["filing_status"] == "rejected"
    assert "6 days overdue" in message(result, "report_rejected")


def test_a_register_takes_the_errors_of_its_bsa_id(casino):
    heading = "CTR No,Player ID,Gaming Date,Cash In,Date Filed,BSA ID"
    register = table(heading, f"R1,P1,{DAY},12000,2026-05-15,{BSA_ID}")
    checked = casino(LOG, files={"register.csv": register, "answer.xml": answer("C32")})
    assert (codes(checked.draft), checked.errors) == (["C32", "correction_due"], [])


def test_an_answer_that_fits_two_batches_is_not_guessed(answered):
    other = batch(activity([(18, 10500)], day="20260510"))
    [error] = answered(answer(), **{"other.xml": other}).errors
    assert "may answer" in error
