"""Labelled notes, and the questions that they become once their placeholders are filled."""

import datetime as dt
import re
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from random import Random
from typing import NamedTuple

from tieout.core.questions import ACCOUNT, LABELS, RECEIPT, Answer, Question
from tieout.readers.alignment import Span

DATA = Path(__file__).parent / "data"
LEARNED = ("train", "further", "stamps")

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_IDS = {"this": "RCP-0310", "other": "RCP-0307", "plan": "PLN-0017", "other_plan": "PLN-0452"}
_MARKED = re.compile(r"\[\[(.*?)\]\]")
_DATE_FORMATS = ("%Y-%m-%d", "%d %B %Y", "%B %d, %Y", "%d/%m/%Y", "%d-%b-%y", "%d %b", "%d/%m")
_AMOUNT_FORMATS = ("{:.2f}", "{:,.2f}", "${:,.2f}", "£{:.2f}", "EUR {:.2f}", "{:.2f} USD")
_COUNT_WORDS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 8: "eight", 9: "nine"}
_COUNT_WORDS |= {10: "ten", 12: "twelve", 18: "eighteen", 24: "twenty-four"}


class Note(NamedTuple):
    kind: str
    label: str
    text: str


class Filled(NamedTuple):
    question: Question
    answer: Answer
    """The right answer. Its label may be "unclear"."""
    values: dict[str, object]
    """What each placeholder for a figure stands for."""
    marks: list[Span]
    """Where the question's note has the words that ground the answer, if they were marked."""


def voices(split: str) -> list[str]:
    return sorted(path.name for path in (DATA / split).iterdir() if path.is_dir())


def load_notes(split: str, voice: str = "*") -> list[Note]:
    """The notes of one voice, or of all, in a folder of `data`, each once."""
    found = (note for kind in LABELS for note in _notes_of(DATA / split, voice, kind))
    return list(dict.fromkeys(found))


def load_asides(split: str) -> list[str]:
    """Jottings about other things, which may stand beside any note of the split."""
    paths = (DATA / split).glob("asides.txt")
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def _notes_of(folder: Path, voice: str, kind: str) -> Iterator[Note]:
    for path in sorted(folder.glob(f"{voice}/{kind}.txt")):
        for line in filter(str.strip, path.read_text(encoding="utf-8").splitlines()):
            label, _, text = map(str.strip, line.partition("|"))
            if label not in (*LABELS[kind], "unclear") or not text:
                raise ValueError(f"{path}: not a labelled note: {line}")
            yield Note(kind, label, text)


def fill(note: Note, random: Random) -> Filled:
    """Give a note ids and figures. No two figures are equal, so a value tells its role."""
    near = dt.date(2026, 6, 15)
    days = iter(random.sample(range(-200, 120), 20))
    taken = set(re.findall(r"\w+", note.text.lower()))
    free = [n for n in (*range(2, 25), 30, 36, 48) if not {str(n), _COUNT_WORDS.get(n)} & taken]
    counts = iter(random.sample(free, min(len(free), 12)))
    whole = random.random() < 0.3
    cents = 0 if whole else random.randrange(100)
    parts = (Decimal(n * 500 + cents).scaleb(-2) for n in random.sample(range(10, 190), 20))
    refund, kept = next(parts), next(parts)
    date_format = random.choice(_DATE_FORMATS)
    amount_format = "{:.0f}" if whole else random.choice(_AMOUNT_FORMATS)
    date, count, amount = near + dt.timedelta(next(days)), next(counts), refund + kept
    values = {"date": date, "count": count, "amount": amount, "refund": refund, "kept": kept}

    def spell(match: re.Match[str]) -> str:
        name = match[1]
        if name in _IDS:
            return _IDS[name]
        if name.endswith("date"):
            return (date if name == "date" else near + dt.timedelta(next(days))).strftime(
                date_format
            )
        if name.endswith("count"):
            number = count if name == "count" else next(counts)
            return _COUNT_WORDS.get(number, str(number)) if random.random() < 0.25 else str(number)
        return amount_format.format(values.get(name) or next(p for p in parts if p != amount))

    text, marks = _unmarked(_PLACEHOLDER.sub(spell, note.text))
    used = set(_PLACEHOLDER.findall(note.text))
    question = Question(
        note.kind,
        {RECEIPT: _IDS["this"], ACCOUNT: _IDS["plan"]}.get(note.kind, ""),
        text,
        owner=_IDS["plan"],
        amount=amount if note.kind == RECEIPT else None,
        other_ids=(_IDS["other"],) if "{other}" in note.text else (),
        near=near,
        day_first=True,
    )
    answer = {
        "part_refund": Answer(note.label, amount=refund),
        "amended": Answer(note.label, amount, date, count),
        "ended": Answer(note.label, date=date if "date" in used else None),
        "credited": Answer(note.label, amount if "amount" in used else None),
    }.get(note.label, Answer(note.label))
    return Filled(question, answer, {name: values[name] for name in values if name in used}, marks)


def _unmarked(text: str) -> tuple[str, list[Span]]:
    """A text without its [[marks]], and where the marked words then stand."""
    plain, marks = "", []
    for at, part in enumerate(_MARKED.split(text)):
        if at % 2:
            marks.append((len(plain), len(plain) + len(part)))
        plain += part
    return plain, marks
