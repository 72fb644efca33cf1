"""From the model's scores to the answers that cannot be ruled out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import islice, product
from typing import NamedTuple, TypeVar

import numpy as np

from tieout.core.questions import INSTRUCTION, LABELS, Answer, Question
from tieout.readers.figures import Figure
from tieout.readers.local.foreign import tells_an_event
from tieout.readers.local.network import Scores, Window
from tieout.readers.local.outputs import ROLES, UNCLEAR, classes_of
from tieout.readers.roles import other_row

T = TypeVar("T")

# A figure stays in question for a role while the model gives it this chance.
_FIGURE_DOUBT = 0.2
_MOST_TERMS = 8
# Beyond this share of unknown characters, a note is in a script that the model cannot read.
_FOREIGN_SHARE = 0.2


class Calibration(NamedTuple):
    temperature: float
    """Scores are divided by this, so that a stated chance is about how often it comes true."""
    doubt: float
    """An answer with at least this chance stays open."""


def label_chances(kind: str, window: Window, temperature: float) -> dict[str, float]:
    """A note that settles nothing may be either of the first two labels, and likelier the quiet."""
    places = classes_of(kind)
    chances = dict(
        zip(places, _softmax(window.classes[[*places.values()]] / temperature), strict=True)
    )
    unclear = chances.pop(UNCLEAR, 0.0)
    quiet, event, *_ = LABELS[kind]
    chances[quiet] += unclear * 0.6
    chances[event] += unclear * 0.4
    return chances


def plausible_labels(
    kind: str, windows: Sequence[Window], calibration: Calibration, wording: str = ""
) -> dict[str, float]:
    """The labels that stay open, with their chances, likeliest first."""
    by_window = [label_chances(kind, window, calibration.temperature) for window in windows]
    quiet, *events = LABELS[kind]
    # An event counts wherever in a long note it stands. What follows may have undone it, though,
    # so only the last window can rule out that nothing changed.
    chances = {label: max(window[label] for window in by_window) for label in events}
    chances[quiet] = min(window[quiet] for window in by_window)
    still_open = {label for label, chance in chances.items() if chance >= calibration.doubt}
    if kind != INSTRUCTION and by_window[-1][quiet] >= calibration.doubt:
        still_open.add(quiet)
    if kind == INSTRUCTION and "steer" in still_open and _holds_an_event(windows, calibration):
        still_open.add("mixed")
    is_foreign = any(window.tokens.unknown_share > _FOREIGN_SHARE for window in windows)
    if kind != INSTRUCTION and (is_foreign or (still_open == {quiet} and tells_an_event(wording))):
        still_open |= {quiet, events[0]}
    likeliest, *rest = sorted(chances, key=chances.__getitem__, reverse=True)
    return {label: chances[label] for label in (likeliest, *filter(still_open.__contains__, rest))}


def _holds_an_event(windows: Sequence[Window], calibration: Calibration) -> bool:
    """Whether any other question finds something. A steer can run on from a record unpunctuated."""
    return any(
        label_chances(kind, window, calibration.temperature)[labels[0]] < 1 - calibration.doubt
        for kind, labels in LABELS.items()
        if kind != INSTRUCTION
        for window in windows
    )


def answers_for(
    label: str, question: Question, figures: Sequence[Figure], windows: Sequence[Window]
) -> list[Answer]:
    """A label with its figures: one answer for each choice among them that stays open."""
    if label in ("other_removed", "payment_lost"):
        return [Answer(label, target=other_row(question))]
    if label not in ("part_refund", "amended", "called_off", "ended", "credited"):
        return [Answer(label)]
    if label == "part_refund":
        return _refunds(question.amount, list(_roles(figures, windows, ("refund", "kept"))))
    roles = list(_roles(figures, windows, ("date", "count", "amount")))
    amounts = _choices([(figure.amount, chance["amount"]) for figure, chance in roles])
    dates = _choices([(date, chance["date"]) for figure, chance in roles for date in figure.dates])
    counts = _choices([(figure.count, chance["count"]) for figure, chance in roles])
    needed: tuple[object, ...]
    if label == "ended":
        answers, needed = [Answer(label, date=date) for date in dates], (dates[0],)
    elif label == "credited":
        answers, needed = [Answer(label, amount) for amount in amounts], (amounts[0],)
    else:
        terms = islice(product(amounts, dates, counts), _MOST_TERMS)
        answers = [Answer(label, amount, date, count) for amount, date, count in terms]
        needed = (amounts[0], dates[0], counts[0]) if label == "amended" else ()
    # A change that lacks a figure cannot be applied, so the schedule may as well stand.
    return [*answers, Answer("none")] if None in needed else answers


def _refunds(whole: Decimal | None, roles: list[tuple[Figure, dict[str, float]]]) -> list[Answer]:
    stated = [(figure.amount, chance["refund"]) for figure, chance in roles]
    if whole is not None and _choices(stated)[0] is None:
        stated += [(whole - f.amount, chance["kept"]) for f, chance in roles if f.amount]
    answers = []
    for amount in _choices(stated):
        if amount is None or amount <= 0 or (whole is not None and amount > whole):
            answers += [Answer("part_refund"), Answer("counts"), Answer("removed")]
        else:
            answers.append(Answer("removed") if amount == whole else Answer("part_refund", amount))
    return answers


def _choices(candidates: list[tuple[T | None, float]]) -> list[T | None]:
    """The values in question for one role, likeliest first. None: the note may not give it."""
    ranked = sorted((pair for pair in candidates if pair[0] is not None), key=lambda pair: -pair[1])
    values = list(dict.fromkeys(value for value, chance in ranked if chance >= _FIGURE_DOUBT))
    return values if values and ranked[0][1] >= 0.5 else [*values, None]


def _roles(
    figures: Sequence[Figure], windows: Sequence[Window], roles: tuple[str, ...]
) -> Iterator[tuple[Figure, dict[str, float]]]:
    """Each figure's chances of these roles, from the window that shows most around it."""
    places = [ROLES.index(role) for role in ("none", *roles)]
    seen = defaultdict(list)
    for window in windows:
        ends = window.tokens.ends
        for figure in figures:
            if ends[1] <= figure.end <= ends[-2] and (at := window.tokens.place_of(figure)):
                seen[figure].append((min(at, len(ends) - at), window.roles[at]))
    for figure, views in seen.items():
        _, scores = max(views, key=lambda view: view[0])
        yield figure, dict(zip(roles, _softmax(scores[places])[1:], strict=True))


def _softmax(scores: Scores) -> list[float]:
    weights = np.exp(scores - scores.max())
    return [float(weight) for weight in weights / weights.sum()]
