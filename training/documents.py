"""Whole accounts and pay stubs around labelled notes, checked and scored as a user's would be."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tieout.core.questions import ACCOUNT, BONUS, RECEIPT, Reader
from tieout.evaluate.arms import Arm
from tieout.evaluate.corpus import open_corpus
from tieout.evaluate.cost import load_rates
from tieout.evaluate.measuring import measure
from tieout.evaluate.samples import GOLD, accounts, make_sample, stubs, write_sample
from tieout.evaluate.scorecard import scorecard
from tieout.evaluate.statistics import Rate
from tieout.pipeline.options import Options
from training.notes import Note

_COUNTS = {"plan": 600, "income": 330}
# What the samples call each placeholder. Where they have no such figure, it is written out.
_FIGURES = {
    RECEIPT: {"refund": "{part}", "other_date": "{date}", "other_amount": "17.35"},
    ACCOUNT: {"other_date": "{asked}", "other_amount": "{old}"},
    BONUS: {"amount": "1,250.00", "other_amount": "980.00", "date": "15 December 2024"},
}
_ANYWHERE = {"plan": "this plan", "other_plan": "{plan}", "other_count": "21"}
_KNOWN = {RECEIPT: {"this", "other", "plan", "amount", "part", "date"}, BONUS: set()}
_KNOWN[ACCOUNT] = {"count", "amount", "date", "asked", "old", "plan"}
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


def score_documents(notes: list[Note], reader: Reader) -> dict[str, dict[str, Rate]]:
    """The rates of `tieout eval run` on the samples, with these notes in place of their own."""
    wordings: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for note in notes:
        names = _ANYWHERE | _FIGURES.get(note.kind, {})
        text = _PLACEHOLDER.sub(lambda m, names=names: names.get(m[1], m[0]), note.text)
        text = text.replace("[[", "").replace("]]", "")
        if _KNOWN.get(note.kind, set()).issuperset(_PLACEHOLDER.findall(text)):
            for family in _families(note):
                # The sample gives a receipt no other row to name, unless it is doubled.
                own = text if family == "doubled" else text.replace("{other}", "RCP-0007")
                wordings[note.kind][family].append(own)
    wordings[ACCOUNT]["action"] = wordings[ACCOUNT]["harmless"]
    with patch.object(accounts, "notes", wordings.get), patch.object(stubs, "notes", wordings.get):
        return {check: _rates(check, reader) for check in _COUNTS}


def _families(note: Note) -> Iterator[str]:
    match note.label:
        case "removed":
            yield from ("doubled",) if "{other}" in note.text else ("lost", "doubled")
        case "counts":
            yield from ("decoy", "harmless")
        case "none":
            yield from ("refused", "harmless")
        case "part_refund" | "amended" | "yes" | "no":
            yield note.label


def _rates(check: str, reader: Reader) -> dict[str, Rate]:
    sample = make_sample(check, count=_COUNTS[check])
    with TemporaryDirectory() as name:
        write_sample(sample, Path(name))
        corpus = open_corpus([name], Path(name, GOLD), Options(as_at=sample.as_at, jobs=1))
        return scorecard(measure(corpus, Arm(reader.name, reader)), load_rates()).score.rates
