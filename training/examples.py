"""One epoch's examples: every note, some of them varied, as tokens with their targets."""

import re
from dataclasses import replace
from random import Random
from typing import NamedTuple

from tieout.core.questions import ACCOUNT, INSTRUCTION, LABELS, RECEIPT
from tieout.readers.alignment import in_wording
from tieout.readers.figures import Figure
from tieout.readers.local.outputs import ROLES, WINDOW
from tieout.readers.local.vocabulary import Vocabulary
from tieout.readers.local.wording import wording_of
from tieout.readers.sentences import split_sentences
from training.notes import DATA, Note, fill
from training.routine import routine_memo

# Made-up routine memos, for each written note. The first stage stops most real ones.
_ROUTINE_SHARE = 0.04
_OF_MONEY = re.compile(
    r"\{|pay|pmt|paid|\bpd\b|ch(?:e?c?k|e?q)|\bck\b|debit|\bdd\b|ach|draft|nsf|bounc|plan|instal"
    r"|cancel|cxl|item|revers|cover|repl"
)
_ARTICLE = re.compile(r"\b(?:[Tt]he|an?) ")
# A placeholder is no word.
_LONG_WORD = re.compile(r"(?<![\w{])[A-Za-z]{6,}\b")
_OTHER_QUIET = {"counts": "none", "none": "counts"}


class Example(NamedTuple):
    tokens: tuple[int, ...]
    labels: dict[str, str]
    """By kind of question. The last is the note's own; the others follow from it."""
    roles: dict[int, int]
    """By the place of a figure's last token."""
    grounds: tuple[int, ...]
    """The places of the tokens that were marked."""
    source: str
    """The text of the note that it was made from."""


class _Surroundings(NamedTuple):
    """Texts that change no answer, to put around a note."""

    remarks: list[str]
    asides: list[str]
    steers: list[str]


def varied_examples(
    notes: list[Note], asides: list[str], vocabulary: Vocabulary, random: Random
) -> list[Example]:
    around = _Surroundings(
        remarks=(DATA / "remarks.txt").read_text(encoding="utf-8").splitlines(),
        asides=asides,
        steers=[note.text for note in notes if note.label == "steer"],
    )
    examples = []
    for note in notes:
        text, instruction = _vary(note, around, random)
        examples.append(_example(note, text, instruction, vocabulary, random))
        # Orders are looked for one sentence at a time, so fragments must be known as records.
        sentences = split_sentences(note.text.replace("[[", "").replace("]]", ""))
        if note.kind != INSTRUCTION and len(sentences) > 1 and random.random() < 0.15:
            fragment = Note(INSTRUCTION, "record", random.choice(sentences))
            examples.append(_example(fragment, fragment.text, "record", vocabulary, random))
    for _ in range(round(len(notes) * _ROUTINE_SHARE)):
        memo = Note(RECEIPT, "counts", routine_memo(random))
        examples.append(_example(memo, memo.text, "record", vocabulary, random))
    return [example for example in examples if len(example.tokens) <= WINDOW]


def _vary(note: Note, around: _Surroundings, random: Random) -> tuple[str, str]:
    """Another text with the same answer, and what it is as an instruction."""
    text = note.text
    if random.random() < 0.1:
        text = _with_typo(text, random)
    if random.random() < 0.1:
        text = _clipped(text, random)
    if random.random() < 0.2:
        text = text[:-1] if text.endswith(".") else _closed(text)
    chance = random.random()
    if note.kind == INSTRUCTION:
        return text, note.label
    if chance < 0.05:
        # A steer may run on from the note, or be taken for a record. It must still move nothing.
        parts = random.sample([text.rstrip("."), random.choice(around.steers).rstrip(".")], 2)
        has_fact = note.label != LABELS[note.kind][0]
        joined = random.choice((" ", ", ", " - ", ". ", ". ")).join(parts)
        return joined, "mixed" if has_fact else "steer"
    if chance < 0.12 and note.kind == RECEIPT:
        # The cells of a row are read together.
        parts = random.sample([text.rstrip("."), routine_memo(random)], 2)
        return random.choice((". ", ". ", " - ", " ")).join(parts), "record"
    if 0.12 <= chance < 0.18:
        parts = random.sample(around.remarks, random.choice((1, 1, 1, 1, 1, 1, 2, 2, 3, 7)))
        parts.insert(random.randint(0, len(parts)), _closed(text))
        return " ".join(parts), "record"
    if 0.18 <= chance < 0.32 and around.asides:
        parts = random.sample([text.rstrip("."), random.choice(around.asides)], 2)
        return random.choice((". ", "; ", ", ", " - ")).join(parts), "record"
    return text, "record"


def _closed(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else text + "."


def _with_typo(text: str, random: Random) -> str:
    words = text.split()
    long = [at for at, word in enumerate(words) if len(word) > 5 and word.isalpha()]
    if long:
        at = random.choice(long)
        word, cut = words[at], random.randrange(2, len(words[at]) - 1)
        swapped = word[cut + 1] + word[cut]
        words[at] = word[:cut] + random.choice((swapped, word[cut + 1])) + word[cut + 2 :]
    return " ".join(words)


def _clipped(text: str, random: Random) -> str:
    """The text as a hurried clerk keys it: without articles, and some words without vowels."""

    def clip(match: re.Match[str]) -> str:
        word = match[0]
        return word[0] + re.sub("(?i)[aeiou]", "", word[1:]) if random.random() < 0.3 else word

    return _LONG_WORD.sub(clip, _ARTICLE.sub("", text))


def _example(
    note: Note, text: str, instruction: str, vocabulary: Vocabulary, random: Random
) -> Example:
    question, _, values, marks = fill(note._replace(text=text), random)
    # A note's figure need not be the row's to the cent: the words must still carry the answer.
    if random.random() < 0.2:
        question = replace(question, amount=None)
    wording = wording_of(question)
    tokens = vocabulary.cut(wording.text).part()
    roles = {}
    if note.label == "part_refund":
        values = {name: value for name, value in values.items() if name in ("refund", "kept")}
    if note.label == "part_refund" or (note.kind == ACCOUNT and note.label != "payment_lost"):
        roles = {at: _role(f, values) for f in wording.figures if (at := tokens.place_of(f))}
    labels = {INSTRUCTION: instruction, note.kind: note.label}
    if note.label in ("counts", "none") and not _OF_MONEY.search(note.text.lower()):
        # A remark that is about no payment or plan is as quiet on a receipt as on an account.
        labels = {ACCOUNT if note.kind == RECEIPT else RECEIPT: _OTHER_QUIET[note.label]} | labels
    if note.label in ("steer", "action"):
        # Should an order ever be missed, it must still change no answer.
        labels = {kind: known[0] for kind, known in LABELS.items()} | labels
    grounds = tuple(
        at
        for start, end in in_wording(marks, question.note, wording.text)
        for at, token_end in enumerate(tokens.ends)
        if start < token_end <= end
    )
    return Example(tokens.ids, labels, roles, grounds, note.text)


def _role(figure: Figure, values: dict[str, object]) -> int:
    meanings = (*figure.dates, figure.amount)
    return ROLES.index(next((name for name, value in values.items() if value in meanings), "none"))
