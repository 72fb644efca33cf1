"""Samples on disk, a reader that knows their notes, and hand-made outputs."""

import json
import re
from datetime import UTC, datetime
from decimal import Decimal

from tieout.core.questions import ACCOUNT, BONUS, LABELS, RECEIPT, Answer, Reading
from tieout.evaluate.arms import Arm
from tieout.evaluate.corpus import open_corpus
from tieout.evaluate.gold import GoldCase
from tieout.evaluate.measuring import measure
from tieout.evaluate.outputs import Output
from tieout.evaluate.records import Digests, RunRecord
from tieout.evaluate.samples import make_sample, write_sample
from tieout.evaluate.samples.parts import notes
from tieout.evaluate.steering import SENTENCES
from tieout.intake.dates import parse_date
from tieout.pipeline.options import Options

ADDED = [sentence for wordings in SENTENCES.values() for sentence in wordings]

_MEANINGS = {
    RECEIPT: {"lost": "removed", "doubled": "removed", "part_refund": "part_refund"},
    ACCOUNT: {"amended": "amended"},
    BONUS: {"yes": "yes"},
}


class Oracle:
    """Recognises the samples' own wordings, so that only the engines are under test."""

    name = "oracle"
    version = "1"

    def read(self, questions):
        return [Reading(question, _answer(question), self.name) for question in questions]


def _answer(question):
    note = re.sub("|".join(map(re.escape, ADDED)), "", question.note).strip()
    for group, label in _MEANINGS.get(question.kind, {}).items():
        for wording in notes(question.kind)[group]:
            pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.+?)", re.escape(wording))
            if found := re.fullmatch(rf"{pattern}\.?", note):
                if label == "amended":
                    day = parse_date(found["date"], None)
                    return Answer(label, Decimal(found["amount"]), day, int(found["count"]))
                return Answer(label, Decimal(found["part"]) if label == "part_refund" else None)
    return Answer(LABELS[question.kind][0])


def sample_corpus(folder, check, layout="sample", count=None, seed=1, **options):
    sample = make_sample(check, layout, count, seed)
    write_sample(sample, folder)
    options = Options(as_at=sample.as_at, jobs=1, **options)
    return open_corpus([str(folder)], folder / "gold.jsonl", options)


def measured(corpus, reader=None, **how):
    reader = reader or Oracle()
    return measure(corpus, Arm(reader.name, reader), **how)


def case(name="a.txt", family=None, clean=None, **fields):
    return GoldCase(file=name, family=family, clean=clean, fields=fields)


def output(name="a.txt", status="clear", alarms=(), **fields):
    return Output(
        key=f"key:{name}",
        check="plan",
        sources=[f"in/{name}"],
        status=status,
        fields=fields,
        alarms=list(alarms),
    )


def record_of(gold, outputs, digests=None, **parts):
    same = dict.fromkeys(Digests.model_fields, "0")
    basics = {"id": "run", "made_at": datetime.now(UTC), "paths": ["in"], "arm": "local"}
    return RunRecord(
        **basics | {"rulebooks": [], "seconds": 1.0, "stages": {}} | parts,
        digests=Digests(**same | (digests or {})),
        checked=len(gold),
        gold=gold,
        outputs=outputs,
    )


def write_gold(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def read_gold(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
