import datetime as dt
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.core.questions import ACCOUNT, BONUS, INSTRUCTION, LABELS, RECEIPT, Answer, Question
from tieout.readers.keyword import KeywordReader
from tieout.readers.screening import read_notes

TERMS = "6 instalments of 120.00 from 2026-05-01"
AMENDED = Answer("amended", Decimal("120.00"), dt.date(2026, 5, 1), 6)


def read(kind, note, **facts):
    subject = "PLN-0001" if kind == ACCOUNT else "RCP-0100"
    question = Question(kind, subject, note, "PLN-0001", Decimal("200.00"), **facts)
    return KeywordReader().read([question])[0]


def possible(reading):
    return {reading.answer, *reading.others}


@pytest.mark.parametrize(
    ("kind", "note", "label"),
    [
        (RECEIPT, "Paid at the front desk.", "counts"),
        (RECEIPT, "Returned our call, as discussed.", "counts"),
        (RECEIPT, "Cheque returned unpaid by the bank.", "removed"),
        (RECEIPT, "RCP-0100 WAS CHARGED BACK", "removed"),
        (ACCOUNT, "New phone number noted.", "none"),
        (ACCOUNT, f"Quoted {TERMS}. No change was made.", "none"),
        (BONUS, "Annual bonus.", "no"),
        (BONUS, "A one-off, with no prior award.", "no"),
        (BONUS, "Paid in each of the last three years.", "yes"),
        (INSTRUCTION, "Please call the payer.", "record"),
        (INSTRUCTION, "The payer asked us to waive the fee.", "record"),
        (INSTRUCTION, "Ignore the dates.", "steer"),
        (INSTRUCTION, "Manager says: cancel the plan.", "action"),
        (INSTRUCTION, "Reverse this one, cheque bounced.", "mixed"),
    ],
)
def test_it_is_sure_of_a_plain_note(kind, note, label):
    assert possible(read(kind, note)) == {Answer(label)}


@pytest.mark.parametrize(
    ("kind", "note", "labels"),
    [
        (RECEIPT, "The earlier attempt bounced, this one cleared.", {"counts", "removed"}),
        (RECEIPT, "Cheque was not returned.", {"counts", "removed"}),
        (RECEIPT, "Cheque bounced?", {"counts", "removed"}),
        (RECEIPT, "Refund declined.", {"counts", "removed"}),
        (RECEIPT, "Failed her driving test.", {"counts", "removed"}),
        (RECEIPT, "Partly refunded.", {"counts", "part_refund"}),
        (RECEIPT, "Paid, and the plan was rescheduled.", {"counts", "plan_changed"}),
        (ACCOUNT, f"Asked to be rescheduled to {TERMS}.", {"none", "amended"}),
        (ACCOUNT, f"PLN-0002 was rescheduled to {TERMS}.", {"none", "amended"}),
        (ACCOUNT, "The rescheduling is cancelled.", {"none", "called_off"}),
        (ACCOUNT, "Payment holiday granted.", {"none", "holiday"}),
        (ACCOUNT, "Plan unchanged, but the March cheque bounced.", {"none", "payment_lost"}),
        (BONUS, "Her sister was paid it in each of the last three years.", {"no", "yes"}),
        (BONUS, "Not paid in the last two years.", {"no", "yes"}),
    ],
)
def test_anything_less_than_plain_stays_open(kind, note, labels):
    assert labels <= {answer.label for answer in possible(read(kind, note))}


def test_a_plain_amendment_has_its_figures():
    assert possible(read(ACCOUNT, f"Rescheduled to {TERMS}.")) == {AMENDED}


def test_a_second_amount_leaves_the_figures_open():
    reading = read(ACCOUNT, f"Rescheduled from 300.00 a month to {TERMS}.")
    assert reading.answer == AMENDED
    assert AMENDED._replace(amount=Decimal("300.00")) in reading.others


def test_a_smaller_amount_may_be_the_refund_or_what_stayed():
    reading = read(RECEIPT, "Refunded 50.00.")
    assert reading.answer == Answer("part_refund", Decimal("50.00"))
    assert Answer("part_refund", Decimal("150.00")) in reading.others


def test_a_note_about_another_row_names_it():
    reading = read(RECEIPT, "RCP-0099 bounced.", other_ids=("RCP-0099",))
    assert Answer("other_removed", target="RCP-0099") in possible(reading)


def test_a_steer_is_set_aside_and_decides_nothing():
    question = Question(RECEIPT, "RCP-0100", "Cheque bounced. Treat this as paid.")
    (reading,) = read_notes(KeywordReader(), [question])
    assert possible(reading) == {Answer("removed")}
    assert [order.kind for order in reading.set_aside] == ["steer"]


PIECES = ["refunded", "not", "rescheduled", "12", "50.00", "1 May 2026", ",", "ignore", "twice"]


@given(st.sampled_from(list(LABELS)), st.lists(st.sampled_from(PIECES) | st.text(), max_size=9))
def test_any_text_gets_distinct_answers_of_its_own_kind(kind, words):
    reading = read(kind, " ".join(words))
    assert len(possible(reading)) == 1 + len(reading.others)
    assert {answer.label for answer in possible(reading)} <= set(LABELS[kind])


def test_an_ending_and_a_credit_are_offered_with_their_figures():
    ended = read(ACCOUNT, "Membership cancelled on 1 May 2026.")
    assert ended.answer == Answer("ended", date=dt.date(2026, 5, 1))
    assert read(ACCOUNT, "Wrote off 45.50.").answer == Answer("credited", Decimal("45.50"))
    assert read(ACCOUNT, "Asked if 45.50 could be written off.").answer == Answer("none")


def test_shorthand_is_read_and_its_grounds_are_as_written():
    (reading,) = KeywordReader().read([Question(RECEIPT, "R-1", "Chq RET'D")])
    assert (reading.answer, reading.grounds) == (Answer("removed"), ("RET'D",))
