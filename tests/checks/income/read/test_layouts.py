import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.checks.income.read.inventing import invent
from tests.checks.income.read.printing import (
    CONTEXT,
    STYLES,
    fields_of,
    layouts,
    printed,
    read,
    unexplained,
)
from tieout.checks.income.read.packet import read_papers
from tieout.core.errors import Unreadable
from tieout.intake.pages import rows_of
from tieout.intake.pdf import read_pdf

KNOWN = layouts("known")
AMOUNTS = [field for field in KNOWN[0].key if field.endswith("_pay")]
each_layout = pytest.mark.parametrize("layout", KNOWN, ids=lambda layout: layout.name)


def caseless(fields):
    return {name: value and value.lower() for name, value in fields.items()}


def read_or_nothing(text, style):
    try:
        papers = read(text, style)
    except Unreadable:
        papers = []
    return caseless(fields_of(papers[0])) if len(papers) == 1 else {}


def shares(batch, styles):
    """Of the stated fields, the share that is right and the share that is wrong."""
    stated = right = wrong = 0
    for layout in batch:
        for style in styles:
            got = read_or_nothing(layout.text, style)
            for field, value in caseless(layout.key).items():
                stated += value is not None
                right += value is not None and got.get(field) == value
                wrong += got.get(field) not in (None, value)
    return right / stated, wrong / stated


@each_layout
@pytest.mark.parametrize("style", STYLES)
def test_every_field_is_read_however_the_layout_is_printed(layout, style):
    (stub,) = read(layout.text, style)
    assert caseless(fields_of(stub)) == caseless(layout.key)


@each_layout
def test_the_lines_lead_from_gross_to_net_unless_the_stub_is_wrong(layout):
    (stub,) = read(layout.text)
    if layout.name == "sums_that_fail":
        assert (unexplained(stub), stub.doubts) == (-100, {})
    elif stub.deductions:
        assert (unexplained(stub), stub.doubts) == (0, {})
    else:
        assert list(stub.doubts) == ["deductions"]


@each_layout
def test_text_without_columns_gives_no_wrong_amount(layout):
    got = read_or_nothing(layout.text, "flat")
    assert [field for field in AMOUNTS if got.get(field) not in (None, layout.key[field])] == []


def test_without_columns_a_figure_of_the_only_line_does_not_prove_itself_gross_pay():
    text = """Pay Stub
Pay Date: 06/12/2026
ITEM HOURS RATE GROSS WITHHELD NET PAID
Regular 80 25.00 2,000.00 468.97 1,531.03"""
    assert read_or_nothing(text, "flat").get("gross_pay") in (None, "2000.00")


@pytest.mark.parametrize("beside", ["Voucher # (88120)", "Emp No. 4417"])
def test_without_columns_a_name_does_not_take_in_the_next_label(beside):
    text = f"""Pay Stub
Employee: Mara Okonkwo {beside}
Pay Date: 06/12/2026
Gross Pay 2,000.00 24,000.00
Net Pay 1,531.03 18,372.36"""
    assert read_or_nothing(text, "flat")["employee_name"] == "mara okonkwo"


def test_text_without_columns_still_gives_most_fields():
    assert shares(KNOWN, ["flat"])[0] > 0.75


@pytest.mark.parametrize("layout", layouts("further"), ids=lambda layout: layout.name)
def test_further_layouts_are_read_and_a_word_on_verification_leaves_them_stubs(layout):
    (stub,) = read(f"{layout.text}\n\nEmployment Verification:  800-555-0100")
    assert caseless(fields_of(stub)) == caseless(layout.key)


@given(st.integers(0, 10**6), st.sampled_from(STYLES))
def test_an_invented_arrangement_is_read_whole(seed, style):
    layout = invent(random.Random(seed))
    (stub,) = read(layout.text, style)
    assert fields_of(stub) == layout.key
    assert unexplained(stub) == 0


@given(st.sampled_from(KNOWN), st.integers(0, 10**6), st.sampled_from(["text", "flat"]))
def test_a_mangled_stub_never_crashes_the_reader(layout, seed, style):
    draw, lines = random.Random(seed), layout.text.split("\n")
    for _ in range(draw.randrange(1, 8)):
        at = draw.randrange(len(lines))
        cut = draw.randrange(len(lines[at]) + 1)
        lines[at] = draw.choice((lines[at][:cut], lines[at][cut:], draw.choice(lines), ""))
    got = read_or_nothing("\n".join(lines), style)
    assert got == {} or got.keys() == layout.key.keys()


@pytest.mark.parametrize("layout", KNOWN[::4], ids=lambda layout: layout.name)
def test_every_quotation_stands_on_its_row_and_inside_its_box(layout):
    document = read_pdf("stub.pdf", printed(layout.text))
    (stub,) = read_papers(document, CONTEXT)
    rows = rows_of(document.pages[0])
    values = (stub.employee_name, stub.period_end, stub.frequency, *stub.gross, *stub.net)
    quoted = [evidence for value in values if value for evidence in value.evidence]
    quoted += [line.evidence for line in (*stub.earnings, *stub.deductions)]
    assert quoted
    for evidence in quoted:
        box, row = evidence.box, rows[evidence.line - 1]
        inside = [word for word in row if word.box.right > box.left and word.box.left < box.right]
        assert evidence.page == 1
        assert evidence.quote in " ".join(word.text for word in inside)


def public_key(shared):
    lines = (shared / "public" / "stubs.gold.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def test_the_public_text_pdfs_are_read_whole_and_reconcile(shared):
    entries = [entry for entry in public_key(shared) if entry["kind"] == "pdf-text"]
    assert len(entries) == 5
    for entry in entries:
        data = (shared / "public" / "stubs" / entry["file"]).read_bytes()
        (stub,) = read_papers(read_pdf(entry["file"], data), CONTEXT)
        assert (fields_of(stub), unexplained(stub), stub.doubts) == (entry["fields"], 0, {})


def test_a_public_phone_photo_is_read_as_printed(shared):
    from tieout.intake.images import read_image

    entry = next(entry for entry in public_key(shared) if "photo" in entry["file"])
    data = (shared / "public" / "stubs" / entry["file"]).read_bytes()
    (stub,) = read_papers(read_image(entry["file"], data), CONTEXT)
    assert (fields_of(stub), unexplained(stub)) == (entry["fields"], -100)
