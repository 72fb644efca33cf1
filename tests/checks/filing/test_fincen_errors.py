"""Attachment A of FinCEN's guide, code by code. The cases are in cases/fincen_errors.toml."""

import re
from copy import deepcopy
from itertools import count

import pytest
from lxml import etree

from tests.checks.filing.builders import activity, batch, cases, person
from tieout.checks.filing.rules.ctr.guide import guide
from tieout.checks.filing.rules.ctr.structure import _RANKS

CASES = cases("fincen_errors")
BASE = "{www.fincen.gov/base}"
DETAILS = [(18, 12000), (28, 11000), (53, 900), (54, 800)]
SOUND = batch(activity(DETAILS, [person(50, 12000, 11000, account="P1")]))
EDIT = re.compile(r"([^ @]*)(?:@(\w+))? (?:= ?(.*)|(gone)|x (\d+))")


def child(parent, step, numbers):
    if step.isdigit():
        return next(p for p in parent.iter(f"{BASE}Party") if p[0].text == step)
    name, _, position = step.rstrip("]").partition("[")
    name = "CurrencyTransactionActivityDetail" if name == "Detail" else name
    found = list(parent.iter(BASE + name))[int(position or 1) - 1 :]
    if found:
        return found[0]
    new = etree.SubElement(parent, BASE + name)
    if name in _RANKS:
        new.set("SeqNum", str(next(numbers)))
    ranks = _RANKS[parent.tag.removeprefix(BASE)]
    parent[:] = sorted(parent, key=lambda element: ranks.get(element.tag.removeprefix(BASE), 0))
    return new


def changed(edits):
    if isinstance(edits, str) and edits.startswith("text: "):
        return SOUND.replace(*edits.removeprefix("text: ").split(" -> "))
    root, numbers = etree.fromstring(SOUND.encode()), count(1000)
    for edit in [edits] if isinstance(edits, str) else edits:
        path, attribute, value, gone, times = EDIT.fullmatch(edit).groups()
        element = root
        for step in filter(None, path.split("/")):
            element = child(element, step, numbers)
        if attribute:
            element.set(attribute, value)
        elif gone:
            element.getparent().remove(element)
        elif times:
            for _ in range(int(times) - 1):
                element.addnext(deepcopy(element))
        else:
            element.text = value
    return SOUND.partition("\n")[0] + "\n" + etree.tostring(root, encoding="unicode")


def errors_of(casino, edits):
    results = casino(files={"batch.xml": changed(edits)}).results
    return {f.code for result in results for f in result.findings if guide().level(f.code)}


@pytest.mark.parametrize("code", CASES["errors"])
def test_each_error_is_found(casino, code):
    assert code in errors_of(casino, CASES["errors"][code])


@pytest.mark.parametrize("edits", [[], *CASES["quiet"].values()], ids=["sound", *CASES["quiet"]])
def test_what_fincen_accepts_raises_nothing(casino, edits):
    assert errors_of(casino, edits) == set()


def test_every_code_has_a_case_or_is_listed_as_not_checked():
    codes = set().union(*guide().levels.values())
    assert codes - set(guide().not_checked) == set(CASES["errors"])
