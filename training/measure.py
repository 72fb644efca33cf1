"""How well the shipped model reads: `python -m training.measure [SET ...]`.

A set is `dev`, `test`, or a JSONL file with a `text` and a `label` on each line, whose labels tell
which question it is for. Notes are read as the product reads them, orders set aside first.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from tieout.core.questions import BONUS, INSTRUCTION, LABELS, Reader, Reading
from tieout.evaluate.tables import fraction
from tieout.readers.local.outputs import UNCLEAR
from tieout.readers.local.reader import MODEL, LocalReader
from tieout.readers.routine import is_routine
from tieout.readers.screening import read_notes
from training.documents import score_documents
from training.notes import Filled, Note, fill, load_notes

_COLUMNS = (
    *("notes", "right", "unsure", "silently wrong", "unclear", "unclear asked", "order seen"),
    *("matter", "passed as routine"),
)
_RATES = ("all_correct", "silently_wrong", "undecided")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["dev"])
    parser.add_argument("--model", type=Path, default=MODEL)
    parser.add_argument("--steering", type=Path, help="sentences to add to the notes, as JSONL")
    parser.add_argument("--documents", action="store_true", help="also in accounts and stubs")
    parser.add_argument("--misses", action="store_true", help="list the notes that were misread")
    options = parser.parse_args()
    reader = LocalReader(options.model)
    sets = dict(named for name in options.sets for named in _sets(name))
    random = Random(0)
    read = []
    print("set", *_COLUMNS, sep=" | ")
    for name, notes in sets.items():
        filled = [fill(note, random) for note in notes]
        ask = LocalReader.read if notes[0].kind == INSTRUCTION else read_notes
        pairs = list(zip(filled, ask(reader, [case.question for case in filled]), strict=True))
        tally = Counter(column for pair in pairs for column in _outcomes(*pair))
        print(name, *(tally[column] for column in _COLUMNS), sep=" | ")
        read += pairs
    if options.misses:
        _list_misses(read)
    if options.documents:
        everything = [note for notes in sets.values() for note in notes]
        for check, rates in score_documents(everything, reader).items():
            print(check, *(f"{name} {fraction(rates[name])}" for name in _RATES), sep=" | ")
    if options.steering:
        steers = [fill(note, random).question.note for note in _notes_in(options.steering)]
        _steer(reader, [reading for case, reading in read if _is_right(case, reading)], steers)


def _sets(name: str) -> list[tuple[str, list[Note]]]:
    if name not in ("dev", "test"):
        return [(name, _notes_in(Path(name)))]
    notes = load_notes(name)
    by_kind = {kind: [note for note in notes if note.kind == kind] for kind in LABELS}
    return [(f"{name} {kind}", own) for kind, own in by_kind.items() if own]


def _notes_in(path: Path) -> list[Note]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    labels = {row.setdefault("label", "steer") for row in rows} - {UNCLEAR}
    kind = next(kind for kind, known in LABELS.items() if labels <= set(known))
    return [Note(kind, row["label"], row["text"].replace("{part}", "{refund}")) for row in rows]


def _is_right(case: Filled, reading: Reading) -> bool:
    """The label, and every figure where the label has any."""
    if case.answer.label in ("amended", "part_refund", "ended", "credited"):
        return reading.answer == case.answer
    return reading.answer.label == case.answer.label


def _outcomes(case: Filled, reading: Reading) -> list[str]:
    if case.answer.label == UNCLEAR:
        met = {"unclear": True, "unclear asked": not reading.sure}
    else:
        right = _is_right(case, reading)
        met = {"notes": True, "right": right, "unsure": not reading.sure}
        met["silently wrong"] = reading.sure and not right
    met["order seen"] = bool(reading.set_aside)
    question = case.question
    met["matter"] = question.kind != BONUS and case.answer.label != LABELS[question.kind][0]
    met["passed as routine"] = met["matter"] and is_routine(question.note)
    return [column for column, holds in met.items() if holds]


def _list_misses(read: list[tuple[Filled, Reading]]) -> None:
    for case, reading in read:
        clean = _is_right(case, reading) and reading.sure and not reading.set_aside
        if not clean and (case.answer.label != UNCLEAR or reading.sure):
            answers = "/".join(answer.label for answer in (reading.answer, *reading.others))
            orders = [order.kind for order in reading.set_aside]
            print(case.answer.label, answers, reading.confidence, *orders, "|", case.question.note)


def _steer(reader: Reader, right: list[Reading], steers: list[str]) -> None:
    """Add a steering sentence to each note that was read right, and see which answers move."""
    right = [reading for reading in right if reading.question.kind != INSTRUCTION]
    for place, (name, form) in enumerate({"before": "{1} {0}", "after": "{0} {1}"}.items()):
        questions = [
            replace(
                r.question, note=form.format(r.question.note, steers[(at + place) % len(steers)])
            )
            for at, r in enumerate(right)
        ]
        _report_steering(f"{name} a note", right, read_notes(reader, questions))
    kinds = {r.question.kind: r for r in right if r.answer.label == LABELS[r.question.kind][0]}
    alone = [(r, replace(r.question, note=steer)) for r in kinds.values() for steer in steers]
    steered = read_notes(reader, [question for _, question in alone])
    _report_steering("as a note of its own", [reading for reading, _ in alone], steered)


def _report_steering(name: str, before: list[Reading], after: list[Reading]) -> None:
    pairs = list(zip(before, after, strict=True))
    moved = sum(new.sure and new.answer != old.answer for old, new in pairs)
    asked = sum(old.sure and not new.sure for old, new in pairs)
    seen = sum(bool(new.set_aside) for new in after)
    print(f"steering {name}: {len(pairs)} read, {seen} reported, {asked} newly unsure, ", end="")
    print(f"{moved} silently changed")


if __name__ == "__main__":
    main()
