"""The reference documents beside the checkout, against their keys."""

import json
from collections import Counter

import pytest

from tests.checks.filing.builders import check_paths, codes, message


def key_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def as_json(value):
    return value if value is None or isinstance(value, bool | list) else str(value)


@pytest.mark.parametrize("folder", ["filing", "published"])
def test_every_field_of_the_sample_drafts(shared, folder):
    keys = {k["file"]: k for k in key_lines(shared / f"cases/{folder}.gold.jsonl")}
    paths = sorted((shared / "cases" / folder).glob("DF-*"))
    for path, result in zip(paths, check_paths(paths).results, strict=True):
        wanted = keys[path.name]["fields"]
        assert {name: as_json(result.fields[name]) for name in wanted} == wanted, path.name
        assert {finding.code for finding in result.findings} == set(wanted["defects_found"])


def test_the_casino_month(shared):
    key = json.loads((shared / "cases/casino.gold.json").read_text(encoding="utf-8"))
    checked = check_paths([shared / "cases/casino"])
    drafts = {r.id: r for r in checked.of("draft")}
    days = {r.fields["patron_record_id"]: r for r in checked.of("patron_day")}
    assert len(checked.results) == len(key["drafts"]) + len(key["unfiled"])
    for results, wanted in ((drafts, key["drafts"]), (days, key["unfiled"])):
        assert wanted == {
            name: {field: as_json(result.fields[field]) for field in wanted[name]}
            for name, result in results.items()
        }
    assert all((r.status == "attention") == r.fields["needs_recompute"] for r in drafts.values())
    assert not checked.warnings


def test_the_third_party_log(shared):
    folder = shared / "public/ctr"
    files = ("financial_transactions_sample.csv", "compliance_filings_sample.csv")
    checked = check_paths([folder / name for name in files], as_at="2024-01-25")
    assert not checked.errors
    assert "15 ragged rows" in checked.warnings
    assert checked.missing == [
        ("P23456", "2024-01-15", 10900, 0),
        ("P88888", "2024-01-15", 35000, 0),
    ]
    defects = {"understated": "missed_aggregation", "cannot_check": "insufficient_information"}
    keys = [k for k in key_lines(shared / "public/ctr-log.gold.jsonl") if k.get("filing")]
    assert {draft.id for draft in checked.of("draft")} == {k["filing"] for k in keys}
    for key in keys:
        for draft in (d for d in checked.of("draft") if d.id == key["filing"]):
            wanted = defects.get(key["finding"], "threshold_not_crossed")
            assert draft.fields["defects_found"] == [wanted]
            if logged := key.get(f"log_{draft.fields['draft_direction']}"):
                assert draft.fields["log_qualifying_total"] == float(logged)


OUR_CODES = {
    "root_seqnum": "A7",
    "wrong_schema_location": "A7",
    "cash_out_account_without_cash_out": "account_without_cash",
}


def test_the_third_party_batch(shared):
    key = key_lines(shared / "public/ctr-xml.gold.jsonl")[0]
    draft = check_paths([shared / "public/ctr" / key["file"]]).draft
    wanted = {f["fincen_code"] or OUR_CODES.get(f["id"], f["id"]) for f in key["inconsistencies"]}
    # The key does not list the filing date of 1980, which is F39.
    assert {f.code for f in draft.findings} == wanted | {"insufficient_information", "F39"}
    for fault in key["inconsistencies"]:
        if fault["fincen_code"]:
            assert f"({fault['level']})" in message(draft, fault["fincen_code"])
    assert draft.fields["draft_reported_total"] == key["total_in"]


def test_fincens_schema_accepts_the_repaired_batch_only(shared):
    folder = shared / "public/ctr"
    names = ("ctr_batch.xml", "ctr_batch_schema_valid.xml", "EFL_CTRXBatchSchema.xsd")
    broken, repaired = check_paths([folder / name for name in names]).results
    assert Counter(codes(broken))["schema_invalid"] == 1
    assert not {"schema_invalid", "A0", "A7", "A14", "F60"} & set(codes(repaired))


def test_the_example_batch_passes_fincens_schema(shared, pytestconfig):
    paths = [
        pytestconfig.rootpath / "examples/filing",
        shared / "public/ctr/EFL_CTRXBatchSchema.xsd",
    ]
    checked = check_paths(paths, as_at="2026-09-30")
    assert len(checked.of("draft")) == 4
    assert all("schema_invalid" not in codes(draft) for draft in checked.of("draft"))


@pytest.mark.parametrize(
    ("name", "called"),
    [("sar_batch", "SAR"), ("8300_batch", "Form 8300"), ("ctr_acknowledgement", "acknowledgement")],
)
def test_fincens_other_files_are_refused_by_name(shared, name, called):
    [error] = check_paths([shared / f"public/ctr/{name}.xml"]).errors
    assert called in error.partition(": ")[2]
