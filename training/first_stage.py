"""Fitting the first stage, which settles a receipt's text that is plainly routine.

Each word has a chance of making a text matter by itself (a noisy OR), found by expectation
maximisation. The line is then drawn on voices that the fit has not seen.
"""

import math
import string
from collections import Counter
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

from tieout.core.questions import ACCOUNT, BONUS, LABELS
from tieout.readers.routine import shape_of, weight_of, words_of
from training.notes import LEARNED, Note, fill, load_notes, voices
from training.routine import routine_words

# Half of the 1 in 500 that is promised, since other writers are further off than these.
_MISSED = 1 / 1000
# Few notes are a single word, so they cannot show that one harmless use of "rejection" is too few.
_HIGHEST_LINE = 0.03
_FOLDS, _ROUNDS = 5, 15
# A word starts as if it had been seen once, and had this much of the blame.
_PRIOR = 0.4
# How many routine notes a listed word is worth, and any two letters, which may be initials.
_LISTED, _INITIALS = 400, 80
# Letters that a clerk may use for a return, a chargeback, a stop or a void.
_CODES = (
    "r v x bb bc cb cn cx dh nf ng no np nr rb rc rd re rf ri rj rn rs rt rv sp uc up vd vo wo xx"
)


class _Text(NamedTuple):
    shape: bytes
    words: frozenset[str]
    matters: bool


def fit_first_stage(path: Path) -> None:
    by_voice = [_texts(load_notes(split, voice)) for split in LEARNED for voice in voices(split)]
    unseen = []
    for fold in range(_FOLDS):
        others = [t for at, texts in enumerate(by_voice) if at % _FOLDS != fold for t in texts]
        weights = _weights(others)
        held_out = (text for texts in by_voice[fold::_FOLDS] for text in texts)
        unseen += [weight_of(t.shape, weights, math.inf) for t in held_out if t.matters]
    line = min(sorted(unseen)[int(len(unseen) * _MISSED)], _HIGHEST_LINE)
    texts = [text for texts in by_voice for text in texts]
    weights = {word: min(weight / line, 1.0) for word, weight in _weights(texts).items()}
    for text in texts:
        if text.matters and text.words and weight_of(text.shape, weights) < 1:
            weights[max(sorted(text.words), key=weights.__getitem__)] = 1.0
    rows = (f"{word}\t{weight:.3f}\n" for word, weight in sorted(weights.items()))
    path.write_text("".join(rows), encoding="utf-8")


def _texts(notes: list[Note]) -> list[_Text]:
    """What changes an account matters on a receipt too, as does an order."""
    random = Random(0)
    return [
        _Text(shape, frozenset(words_of(shape)[0]), matters)
        for note in notes
        for matters in [note.label != LABELS[note.kind][0]]
        if note.kind != BONUS and (matters or note.kind != ACCOUNT)
        for shape in [shape_of(fill(note, random).question.note)]
    ]


def _weights(texts: list[_Text]) -> dict[str, float]:
    listed = " ".join(phrase for phrases in routine_words().values() for phrase in phrases)
    plain = {a + b: _INITIALS for a, b in product(string.ascii_lowercase, repeat=2)}
    plain |= dict.fromkeys(string.ascii_lowercase, _LISTED)
    plain |= dict.fromkeys(words_of(shape_of(listed))[0], _LISTED)
    seen = Counter(word for text in texts for word in text.words) + Counter(plain)
    chances = dict.fromkeys(seen, _PRIOR)
    for _ in range(_ROUNDS):
        blame = dict.fromkeys(seen, _PRIOR)
        for text in texts:
            if text.matters:
                any_word = 1 - math.prod(1 - chances[word] for word in text.words)
                for word in text.words:
                    # A word that is not known to be plain is judged by the company that it keeps.
                    blame[word] += chances[word] / any_word if word in plain else 1
        chances = {word: blame[word] / (seen[word] + 1) for word in seen}
    weights = {word: -math.log1p(-chance) for word, chance in chances.items()}
    return weights | dict.fromkeys(_CODES.split(), math.inf)
