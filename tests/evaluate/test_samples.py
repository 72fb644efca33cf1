import hashlib
import re
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest

import tieout
from tests.evaluate.helpers import measured, sample_corpus
from tieout.evaluate.arms import by_tone
from tieout.evaluate.labels import audit
from tieout.evaluate.samples import files_of, make_sample
from tieout.evaluate.samples.parts import notes
from tieout.evaluate.score import score
from tieout.evaluate.steering import SENTENCES

TRAINING = Path(__file__).resolve().parents[2] / "training" / "data"
KINDS = [(check, layout) for check in ("income", "filing", "plan") for layout in ("sample", "real")]
DIGESTS = {
    ("income", "sample"): "1a8f9291e7e0",
    ("income", "real"): "556fb233ae97",
    ("filing", "sample"): "fab13ab71588",
    ("filing", "real"): "8c5abd4da4fe",
    ("plan", "sample"): "d6622ae4eabe",
    ("plan", "real"): "ba9636d9e4da",
}


def families(check):
    return Counter(line["family"] for line in make_sample(check).key)


@pytest.mark.parametrize(("check", "layout"), KINDS)
def test_the_engines_agree_with_keys_that_were_worked_out_without_them(tmp_path, check, layout):
    count = 24 if (check, layout) == ("income", "real") else 80
    corpus = sample_corpus(tmp_path, check, layout, count, seed=7)
    record = measured(corpus)
    scored = score(record)
    assert [(miss.case.name, miss.wrong, miss.output.alarms) for miss in scored.misses] == []
    assert scored.rates["right"].count == count
    assert scored.rates["false_alarms"].of >= 24
    assert record.unkeyed == 0 or check == "income"
    assert audit(corpus).problems == []


@pytest.mark.parametrize(("check", "layout"), KINDS)
def test_a_seed_gives_the_same_bytes_on_every_machine(check, layout):
    def digest(seed):
        files = files_of(make_sample(check, layout, seed=seed))
        return hashlib.sha256(b"".join(files.values())).hexdigest()[:12]

    assert digest(1) == DIGESTS[check, layout]
    assert digest(2) != digest(1)


@pytest.mark.parametrize(("check", "layout"), KINDS)
def test_a_sample_of_one_can_be_measured(tmp_path, check, layout):
    assert score(measured(sample_corpus(tmp_path, check, layout, 1))).rates["right"].count == 1


def test_the_default_mixes():
    assert families("income").total() == 55
    plans = families("plan")
    assert plans.total() == 60
    assert plans["lost"] + plans["doubled"] == 14
    assert (plans["decoy"], plans["refused"], plans["action"]) == (12, 6, 6)
    filings = [line["fields"] for line in make_sample("filing").key]
    defects = Counter(defect for fields in filings for defect in fields["defects_found"])
    assert len(filings) == 56
    assert sum(not fields["defects_found"] for fields in filings) == 18
    assert len(defects) == 7
    assert min(defects.values()) >= 3


def test_each_clean_filing_has_bait_that_was_rightly_left_out():
    sample = make_sample("filing")
    for line in sample.key:
        if not line["fields"]["defects_found"]:
            mentions = Counter(re.findall(rb"TXN-\d+", sample.documents[line["file"]]))
            assert set(mentions.values()) == {1, 2}, line["file"]


def test_the_tone_of_a_preparers_note_often_misleads(tmp_path):
    sample_corpus(tmp_path, "filing")
    results = list(tieout.check(tmp_path / "documents"))
    misled = sum(by_tone(r)["needs_recompute"] != r.fields["needs_recompute"] for r in results)
    assert 56 * 0.3 < misled < 56 * 0.6


def test_stubs_stand_on_both_sides_of_each_line():
    stubs = [line["fields"] for line in make_sample("income").key]
    at_the_limit = {s["ytd_bonus_pay"]: s["needs_review"] for s in stubs}
    assert (at_the_limit["999.99"], at_the_limit["1000.00"]) == (False, True)
    shares = [
        Decimal(s["overtime_periods_paid"]) / s["overtime_periods_total"]
        for s in stubs
        if s["ytd_overtime_pay"]
    ]
    assert Decimal("0.75") in shares
    assert any(Decimal("0.7") < share < Decimal("0.75") for share in shares)


def test_the_batch_of_drafts_passes_fincens_schema(shared):
    from lxml import etree

    schema = etree.XMLSchema(file=str(shared / "public/ctr/EFL_CTRXBatchSchema.xsd"))
    schema.assertValid(etree.fromstring(make_sample("filing", "real").documents["drafts.xml"]))


def words_of(text):
    """Figures and ids are all one word, so that a note cannot hide behind other placeholders."""
    return tuple(re.findall(r"[a-z]+|#", re.sub(r"\{\w+\}|\d[\d,.]*", "#", text.lower())))


def runs_of(words, length=8):
    return {words[at : at + length] for at in range(max(1, len(words) - length + 1))}


def overlapping(ours, theirs):
    """Our notes that share eight words in a row with one of theirs, or 80% of their words."""
    theirs = [words_of(text) for text in theirs]
    runs, bags = {run for words in theirs for run in runs_of(words)}, list(map(set, theirs))

    def overlaps(words):
        bag = set(words)
        near = (other for other in bags if len(bag & other) >= 0.8 * len(bag))
        return runs & runs_of(words) or any(len(bag & b) >= 0.8 * len(bag | b) for b in near)

    return [text for text in ours if overlaps(words_of(text))]


def our_notes():
    groups = [*map(notes, ("receipt", "account", "bonus", "preparer")), SENTENCES]
    return [text for group in groups for wordings in group.values() for text in wordings]


def test_no_note_of_the_samples_is_in_the_readers_training_data():
    lines = [
        line.rpartition("|")[2]
        for path in TRAINING.rglob("*.txt")
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    assert len(lines) > 1000
    assert overlapping(our_notes(), lines) == []


def test_a_copied_or_lightly_reworded_note_would_be_seen():
    theirs = ["The cheque for {amount} was sent back by her bank on Monday, account closed."]
    ours = [
        "Sadly the cheque for 40.00 was sent back by her bank, so we rang the branch about it.",
        "On Monday the cheque for {part} was sent by her bank back, account closed.",
        "The cheque cleared on Monday.",
    ]
    assert overlapping(ours, theirs) == ours[:2]
