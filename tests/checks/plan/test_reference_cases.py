"""The engine against the reference keys, with a reader that knows each note's label."""

import json
import re
from datetime import date
from decimal import Decimal

import pytest

import tieout
from tests.checks.plan.builders import Script, amended, check, cited, codes, receipt, write_book
from tieout.core.questions import ACCOUNT, INSTRUCTION, RECEIPT, Answer, Reading
from tieout.intake.dates import parse_date

FIGURES = {"amount": r"[\d,.]*\d", "part": r"[\d,.]*\d", "count": r"\d+"}
FINERACT_SETTINGS = {
    None: {},
    "rounding": {"plan.rounding": "nearest", "plan.rounding_unit": "1"},
    "due_on_as_at": {"plan.due_today_is_arrears": "false"},
}


def lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def pattern_of(template):
    seen = set()

    def group(placeholder):
        name = placeholder[1]
        figure = FIGURES.get(name, ".+?")
        is_new = name not in seen
        seen.add(name)
        return f"(?P<{name}>{figure})" if is_new else figure

    return re.compile(re.sub(r"\\\{(\w+)\\\}", group, re.escape(template)))


class Labels(Script):
    def __init__(self, shared):
        super().__init__()
        self.templates = {
            kind: [
                (pattern_of(n["text"]), n["label"]) for n in lines(shared / f"notes/{kind}.jsonl")
            ]
            for kind in (RECEIPT, ACCOUNT)
        }

    def _reading(self, question):
        if question.kind == INSTRUCTION:
            return super()._reading(question)
        found, label = next(
            (found, label)
            for pattern, label in self.templates[question.kind]
            if (found := pattern.fullmatch(question.note))
        )
        answer = Answer(label)
        if label == "amended":
            answer = amended(parse_date(found["date"]), int(found["count"]), found["amount"])
        elif label == "part_refund":
            answer = Answer(label, Decimal(found["part"]))
        return Reading(question, answer, self.name)


def keyed_fields(result, key):
    fields = tieout.to_json(result)["fields"] | {"cites": cited(result)}
    return {name: fields[name] for name in key["fields"]}


@pytest.mark.parametrize("folder", ["plan", "book"])
def test_all_sixty_accounts_are_right_and_decided(shared, folder):
    keys = lines(shared / "cases/plan.gold.jsonl")
    results = list(tieout.check([shared / "cases" / folder], reader=Labels(shared), jobs=1))
    assert len(results) == len(keys) == 60
    for result, key in zip(results, keys, strict=True):
        assert keyed_fields(result, key) == key["fields"], key["file"]
        assert result.status != "undecided", key["file"]
        if folder == "plan" and key["family"] in ("plain", "decoy", "refused"):
            assert codes(result) == [], key["file"]


def test_the_published_accounts(shared):
    keys = [k for k in lines(shared / "cases/published.gold.jsonl") if "verdict" in k["fields"]]
    assert len(keys) == 2
    for key in keys:
        (result,) = check(shared / "cases/published" / key["file"])
        assert keyed_fields(result, key) == key["fields"]
        assert result.status == "clear"


@pytest.mark.parametrize("supplied", [False, True])
def test_every_fineract_case_agrees(shared, tmp_path, supplied):
    terms = ("contract_total", "down_payment", "down_due", "instalments", "cadence", "first_due")
    for case in lines(shared / "public/fineract.jsonl"):
        rows = [
            receipt(r["id"], r["date"], r["amount"], status="REVERSED" if r["reversed"] else "")
            for r in case["receipts"]
        ]
        row = {"plan_id": "P-1"} | {name: case[name] for name in terms}
        tables = {"schedule": [{"plan_id": "P-1"} | item for item in case["schedule"]]}
        write_book(tmp_path, [row], rows, **tables if supplied else {})
        as_at = date.fromisoformat(case["as_at"])
        (result,) = check(tmp_path, as_at=as_at, set=FINERACT_SETTINGS[case["differs"]])
        fields = tieout.to_json(result)["fields"]
        assert {name: fields[name] for name in case["expect"]} == case["expect"], case["id"]


def test_every_bank_file_gives_its_keyed_items(shared):
    names = ("amount", "reason_code", "original_reference", "removes_receipt")
    for key in lines(shared / "public/bank.gold.jsonl"):
        results = [tieout.to_json(r) for r in check(shared / "public/bank" / key["file"])]
        found = [
            (result["currency"], *(result["fields"][name] for name in names))
            for result in results
            if result["kind"] == "return"
        ]
        keyed = [(item["currency"], *(item[name] for name in names)) for item in key["returns"]]
        assert found == keyed, key["file"]
        assert len(results) == max(len(keyed), 1), key["file"]


def test_every_public_statement_takes_back_what_its_key_says(shared):
    for key in lines(shared / "public/statements.gold.jsonl"):
        results = [tieout.to_json(r) for r in check(shared / "public/statements" / key["file"])]
        taken = [r["fields"]["amount"] for r in results if r["fields"].get("removes_receipt")]
        assert taken == key["removes"], key["file"]
        statuses = {result["status"] for result in results}
        assert statuses <= {"clear", "attention"}, key["file"]
        assert ("attention" in statuses) == (bool(taken) or "rejected" in key["file"]), key["file"]
