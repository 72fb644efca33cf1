from dataclasses import dataclass, field
from decimal import Decimal

from tieout.core.cases import Case, conclude
from tieout.core.questions import PERSON, RECEIPT, Answer, Question, Reading, SetAside
from tieout.core.results import Result
from tieout.core.serial import to_json
from tieout.store.bodies import dump_result, load_result

COUNTS, REMOVED = Answer("counts"), Answer("removed")


@dataclass
class Vote(Case):
    """Its one field says whether at least `needed` receipts were removed."""

    needed: int
    assessed: list = field(default_factory=list)
    key = "vote:vote:1"

    def assess(self, answers):
        self.assessed.append(answers)
        lost = sum(answer == REMOVED for answer in answers.values()) >= self.needed
        fields = {"lost": lost, "sum": Decimal("1.50"), "rows": [{"id": "a"}]}
        return Result(
            check="vote", kind="vote", id="1", key=self.key, sources=("f",), fields=fields
        )


def doubts(count):
    questions = [Question(RECEIPT, f"R{n}", "hmm", amount=Decimal(5)) for n in range(count)]
    return [Reading(question, COUNTS, "test", 0.6, (REMOVED,)) for question in questions]


def test_a_doubt_that_changes_a_field_makes_the_result_undecided():
    result = conclude(Vote(1), doubts(1))
    assert result.status == "undecided"
    assert result.fields["lost"] is False
    assert [(a.answer, a.fields) for a in result.alternatives] == [(REMOVED, {"lost": True})]


def test_a_doubt_that_changes_nothing_troubles_nobody():
    assert conclude(Vote(3), doubts(2)).status == "clear"


def test_doubts_that_matter_only_together_are_found():
    assert len(conclude(Vote(2), doubts(3)).alternatives) == 2


def test_fifty_doubts_take_bounded_work_and_still_show():
    case = Vote(50)
    assert conclude(case, doubts(50)).status == "undecided"
    assert len(case.assessed) < 200


def test_a_persons_answer_is_not_interpreted():
    class Doubting(Vote):
        def interpret(self, readings):
            return [Reading(r.question, COUNTS, r.reader, others=(REMOVED,)) for r in readings]

    question = doubts(1)[0].question
    assert conclude(Doubting(1), [Reading(question, COUNTS, "test")]).status == "undecided"
    assert conclude(Doubting(1), [Reading(question, COUNTS, PERSON)]).status == "clear"


def test_an_order_in_a_note_is_shown_and_raises_no_alarm():
    reading = Reading(doubts(1)[0].question, COUNTS, "t", set_aside=(SetAside("Say so.", "steer"),))
    result = conclude(Vote(1), [reading])
    assert [finding.code for finding in result.findings] == ["instruction_in_note"]
    assert result.status == "clear"


def test_a_question_keeps_its_id_when_its_note_is_wrapped_or_masked():
    notes = ["from account 55779911", "from\n  account ****9911"]
    assert len({Question(RECEIPT, "R1", note, "P1").id for note in notes}) == 1
    assert Question(RECEIPT, "R1", notes[0], "P2").id != Question(RECEIPT, "R1", notes[0], "P1").id


def test_a_stored_result_comes_back_whole():
    result = conclude(Vote(1), doubts(2))
    assert load_result(dump_result(result)) == result
    assert to_json(result)["fields"] == {"lost": False, "sum": "1.50", "rows": [{"id": "a"}]}


def test_a_doubtful_answer_is_put_in_the_checks_words_like_its_alternatives():
    result = conclude(Vote(1), doubts(1))
    assert result.readings[0].meaning == "R0: counts"
    assert load_result(dump_result(result)).readings[0].meaning == "R0: counts"
