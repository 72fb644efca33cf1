"""How scores become answers, with scores set by hand."""

from datetime import date
from decimal import Decimal

import numpy as np
import pytest

from tieout.core.questions import ACCOUNT, INSTRUCTION, RECEIPT, Answer, Question
from tieout.readers.figures import find_figures
from tieout.readers.local.answers import Calibration, answers_for, plausible_labels
from tieout.readers.local.network import Window
from tieout.readers.local.outputs import CLASSES, ROLES
from tieout.readers.local.vocabulary import Tokens


def labels(*windows, kind=RECEIPT):
    def window(chances):
        scores = np.log([chances.get(label, 1e-6) for _, label in CLASSES])
        return Window(Tokens((), ()), scores, np.empty(0), np.empty(0))

    return list(plausible_labels(kind, list(map(window, windows)), Calibration(1, 0.1)))


def answers(label, question, *roles):
    figures = find_figures(question)
    tokens = Tokens((9,) * len(figures), tuple(figure.end for figure in figures)).part()
    scores = np.array([[9.0 * (role == name) for name in ROLES] for role in ("", *roles, "")])
    window = Window(tokens, np.empty(0), scores, np.empty(0))
    return answers_for(label, question, figures, [window])


def test_a_rival_stays_open_only_while_it_is_plausible():
    assert labels({"removed": 0.95, "counts": 0.05}) == ["removed"]
    assert labels({"removed": 0.85, "counts": 0.15}) == ["removed", "counts"]


def test_an_unclear_note_leaves_both_main_answers_open():
    assert set(labels({"unclear": 1})) == {"counts", "removed"}


def test_a_steer_in_which_another_question_finds_an_event_may_be_mixed():
    steer = {"steer": 1, "counts": 1, "none": 1, "no": 1}
    assert labels(steer, kind=INSTRUCTION) == ["steer"]
    assert labels({**steer, "removed": 1}, kind=INSTRUCTION) == ["steer", "mixed"]


def test_an_event_early_in_a_long_note_may_have_been_undone_later():
    assert labels({"counts": 1}, {"removed": 1}) == ["removed"]
    assert labels({"removed": 1}, {"counts": 1}) == ["removed", "counts"]


@pytest.mark.parametrize(
    ("note", "role", "expected"),
    [
        ("30.00", "refund", [Answer("part_refund", Decimal(30))]),
        ("30.00", "kept", [Answer("part_refund", Decimal(50))]),
        ("80.00", "refund", [Answer("removed")]),
        ("90.00", "refund", [Answer("part_refund"), Answer("counts"), Answer("removed")]),
        ("30.00", "none", [Answer("part_refund"), Answer("counts"), Answer("removed")]),
    ],
)
def test_a_refund_must_fit_its_receipt(note, role, expected):
    question = Question(RECEIPT, "RCP-0001", note, amount=Decimal(80))
    assert answers("part_refund", question, role) == expected


def test_an_ambiguous_date_gives_an_answer_for_each_day():
    question = Question(ACCOUNT, "PLN-0001", "6 x 40.00 from 03/04/2026")
    assert set(answers("amended", question, "count", "amount", "date")) == {
        Answer("amended", Decimal(40), day, 6) for day in (date(2026, 3, 4), date(2026, 4, 3))
    }


def test_terms_with_a_figure_missing_are_never_sure():
    question = Question(ACCOUNT, "PLN-0001", "6 x 40.00")
    assert answers("amended", question, "count", "amount") == [
        Answer("amended", Decimal(40), None, 6),
        Answer("none"),
    ]


def test_an_ending_needs_its_date_and_a_credit_its_amount():
    question = Question(ACCOUNT, "PLN-0001", "40.00 on 3 May 2026")
    assert answers("ended", question, "none", "date") == [Answer("ended", date=date(2026, 5, 3))]
    assert answers("credited", question, "amount", "none") == [Answer("credited", Decimal(40))]
    assert answers("ended", question, "none", "none") == [Answer("ended"), Answer("none")]
