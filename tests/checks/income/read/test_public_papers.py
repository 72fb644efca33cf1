"""Papers that others published, against their keys. For speed, only one of them is a scan."""

import json

import pytest

import tieout

PAPERS = (
    "military_les_dfas.pdf",
    "peoplesoft_ucf_google.pdf",
    "sparse_cards_realdoor.pdf",
    "sparse_ledger_realdoor.pdf",
    "sparse_paychex_words.pdf",
    "synthetic_table_langchain.pdf",
    "voe_equifax.pdf",
    "voe_veritax.pdf",
)


def plain(name, value):
    if name == "years":
        return [{part: plain(part, figure) for part, figure in year.items()} for year in value]
    if value is None:
        return None
    return "".join(filter(str.isalnum, value.lower())) if name.endswith("_name") else str(value)


@pytest.mark.parametrize("name", PAPERS)
def test_every_field_is_as_its_key_has_it(shared, name):
    lines = (shared / "public/papers.gold.jsonl").read_text(encoding="utf-8").splitlines()
    (key,) = (key for key in map(json.loads, lines) if key["file"] == name)
    results = tieout.check(shared / "public/papers" / name, jobs=1, reader="keyword")
    (fields,) = (tieout.to_json(one)["fields"] for one in results if one.kind == key["paper"])
    assert {field: plain(field, fields[field]) for field in key["fields"]} == {
        field: plain(field, value) for field, value in key["fields"].items()
    }
