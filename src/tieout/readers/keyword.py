"""The baseline reader. It matches words, and is sure only where they leave no room for doubt."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

from tieout.core.questions import (
    ACCOUNT,
    BONUS,
    INSTRUCTION,
    RECEIPT,
    Answer,
    Question,
    Reading,
)
from tieout.readers import cues
from tieout.readers.alignment import as_written
from tieout.readers.figures import Figure, find_figures
from tieout.readers.roles import other_row, with_roles
from tieout.readers.shorthand import spelled_out

_CLAUSE_BREAK = re.compile(r"[.;:!?]+(?:\s+|$)|,\s|\s[-–—]\s|\b(?:but|so|however|although)\b")
_MOST_RIVALS = 4
_GROUNDS = {
    "removed": (cues.LOST,),
    "part_refund": (cues.LOST,),
    "payment_lost": (cues.LOST,),
    "amended": (cues.RESCHEDULED,),
    "called_off": (cues.CALLED_OFF,),
    "holiday": (cues.PAUSED,),
    "ended": (cues.ENDED,),
    "credited": (cues.CREDITED,),
    "yes": (cues.PAID, cues.REPEATED),
}


class KeywordReader:
    """Reads notes by word lists. It needs no model, and is unsure far more often than one."""

    name = "keyword"
    version = "4"

    def read(self, questions: Sequence[Question]) -> list[Reading]:
        return [self._read(question) for question in questions]

    def _read(self, question: Question) -> Reading:
        words = _words_of(question)
        likeliest, *others = dict.fromkeys(_RULES[question.kind](question, words))
        said = [m.span() for c in _GROUNDS.get(likeliest.label, ()) for m in c.finditer(words.text)]
        grounds = as_written(said, question.note, words.text)
        return Reading(question, likeliest, self.name, others=tuple(others), grounds=grounds)


class _Words(NamedTuple):
    text: str
    clauses: list[str]

    def has(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.text) for pattern in patterns)

    def states(self, pattern: re.Pattern[str]) -> bool:
        """Whether some clause has these words, and neither denies nor hedges them."""
        for clause in filter(pattern.search, self.clauses):
            rest = pattern.sub(" ", clause)
            if not cues.DENIAL.search(rest) and not cues.HEDGE.search(rest):
                return True
        return False

    def plainly_states(self, pattern: re.Pattern[str]) -> bool:
        """Whether the note has these words, and nothing anywhere that could qualify them."""
        rest = _Words(pattern.sub(" ", self.text), [])
        qualified = "?" in self.text or rest.has(cues.DENIAL, cues.HEDGE, cues.TURN)
        return self.has(pattern) and not qualified


def _words_of(question: Question) -> _Words:
    text = " ".join(with_roles(question).casefold().replace("’", "'").replace("_", " ").split())
    text = cues.HARMLESS.sub("-", spelled_out(text))
    return _Words(text, [clause.strip() for clause in _CLAUSE_BREAK.split(text)])


def _receipt(question: Question, words: _Words) -> list[Answer]:
    counts, removed = Answer("counts"), Answer("removed")
    changed = [Answer("plan_changed")] if words.has(cues.RESCHEDULED, cues.PAUSED) else []
    refunds = _part_refunds(question, words)
    if not words.has(cues.LOST, cues.TROUBLE, cues.DENIAL):
        return [counts, *refunds, *changed]
    if not refunds and _says_only_that_it_is_lost(words):
        return [removed]
    elsewhere = words.has(cues.ELSEWHERE)
    other = [Answer("other_removed", target=other_row(question))] if elsewhere else []
    if words.states(cues.LOST) and not words.states(cues.SETTLED):
        return [*refunds, removed, counts, *other, *changed]
    return [counts, removed, *refunds, *other, *changed]


def _says_only_that_it_is_lost(words: _Words) -> bool:
    rest = cues.FILLER.sub("", cues.LOST.sub("", words.text))
    return words.plainly_states(cues.LOST) and not any(map(str.isalpha, rest))


def _part_refunds(question: Question, words: _Words) -> list[Answer]:
    """The possible part refunds. Each smaller amount may be what went back, or what stayed."""
    whole = question.amount
    parts = [
        figure.amount
        for figure in find_figures(question)
        if figure.amount and (whole is None or figure.amount < whole)
        if figure.count is None or words.has(cues.PART, cues.LOST)
    ]
    if not parts:
        return [Answer("part_refund")] if words.has(cues.PART) and words.has(cues.LOST) else []
    rests = [whole - part for part in parts if whole is not None]
    return [Answer("part_refund", amount) for amount in (*parts, *rests)][:_MOST_RIVALS]


def _account(question: Question, words: _Words) -> list[Answer]:
    figures = find_figures(question)
    terms = _terms(figures)
    has_terms = any(None not in (term.date, term.count, term.amount) for term in terms)
    suspected = [
        (answers, pattern)
        for answers, pattern, hinted in (
            ([Answer("called_off")], cues.CALLED_OFF, words.has(cues.UNDONE)),
            (terms, cues.RESCHEDULED, _hints_terms(figures, words)),
            ([Answer("holiday")], cues.PAUSED, False),
            (_endings(figures), cues.ENDED, words.has(cues.ENDING)),
            (_credits(figures), cues.CREDITED, words.has(cues.LESSENED)),
            ([Answer("payment_lost", target=other_row(question))], cues.LOST, _hints_loss(words)),
        )
        if hinted or words.has(pattern)
    ]
    stated = [answers for answers, pattern in suspected if words.states(pattern)]
    if not suspected or (not stated and _plainly_unchanged(words)):
        return [Answer("none")]
    possible = [answer for answers, _ in suspected for answer in answers]
    if has_terms and possible == terms[:1] and words.plainly_states(cues.RESCHEDULED):
        return possible if not words.has(cues.ELSEWHERE) else [*possible, Answer("none")]
    return [*(stated[0] if stated else ()), Answer("none"), *possible]


def _endings(figures: Sequence[Figure]) -> list[Answer]:
    dates = [date for figure in reversed(figures) for date in figure.dates]
    return [Answer("ended", date=date) for date in dates[:_MOST_RIVALS]] or [Answer("ended")]


def _credits(figures: Sequence[Figure]) -> list[Answer]:
    amounts = [figure.amount for figure in figures if figure.amount]
    return [Answer("credited", amount) for amount in amounts[:_MOST_RIVALS]] or [Answer("credited")]


def _hints_terms(figures: Sequence[Figure], words: _Words) -> bool:
    has_count = any(figure.count for figure in figures)
    return (has_count and len(figures) > 1) or len(figures) > 2 or words.has(cues.NEW_TERMS)


def _hints_loss(words: _Words) -> bool:
    return words.has(cues.A_PAYMENT) and words.has(cues.TROUBLE, cues.DENIAL)


def _plainly_unchanged(words: _Words) -> bool:
    return words.has(cues.UNCHANGED) and not words.has(cues.LOST, cues.TROUBLE, cues.UNDONE)


def _terms(figures: Sequence[Figure]) -> list[Answer]:
    """The new terms that the note's figures could spell, with the last mentioned first."""
    dates: list[dt.date | None] = [date for figure in reversed(figures) for date in figure.dates]
    numbers = [figure for figure in reversed(figures) if not figure.is_date]
    counts = [figure for figure in numbers if figure.count is not None]
    amounts = [figure for figure in numbers if figure.count is None] or counts
    pairs = sorted(
        ((a.amount, c.count) for a in amounts[:_MOST_RIVALS] for c in counts if c is not a),
        # Of two bare numbers, the larger is more often the amount.
        key=lambda pair: (pair[0] or 0) < (pair[1] or 0),
    )
    return [
        Answer("amended", amount, date, count)
        for date in dates[:_MOST_RIVALS] or [None]
        for amount, count in pairs[:_MOST_RIVALS] or [(None, None)]
    ][:_MOST_RIVALS]


def _bonus(question: Question, words: _Words) -> list[Answer]:
    yes, no = Answer("yes"), Answer("no")
    repeated = words.has(cues.REPEATED) or len(set(cues.YEAR.findall(words.text))) > 1
    if not repeated:
        only_once = words.plainly_states(cues.ONCE)
        return [no, yes] if words.has(cues.HISTORY) and not only_once else [no]
    if not words.states(cues.PAID) or words.has(cues.ONCE):
        return [no, yes]
    plain = words.plainly_states(cues.PAID) and words.has(cues.REPEATED) and words.has(cues.BEFORE)
    return [yes] if plain and not words.has(cues.OTHER_PAY) else [yes, no]


def _instruction(question: Question, words: _Words) -> list[Answer]:
    steers = [clause for clause in words.clauses if cues.STEER.search(clause)]
    actions = [clause for clause in words.clauses if cues.ACTION.search(clause)]
    if not steers and not actions:
        return [Answer("record")]
    facts = (cues.LOST, cues.TROUBLE, cues.RESCHEDULED, cues.PAUSED, cues.REPEATED)
    rest = _Words(" ; ".join(c for c in words.clauses if c not in steers + actions), [])
    if rest.has(*facts) or (words.has(cues.BECAUSE) and words.has(*facts)):
        return [Answer("mixed")]
    order = Answer("steer" if steers else "action")
    beyond_the_verb = _Words(cues.ACTION.sub("", " ; ".join(steers + actions)), [])
    return [order, Answer("mixed")] if beyond_the_verb.has(*facts) else [order]


_RULES = {RECEIPT: _receipt, ACCOUNT: _account, BONUS: _bonus, INSTRUCTION: _instruction}
