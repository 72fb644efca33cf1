"""What must hold for every result of all three checks."""

import ast
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tieout.cli import build_app
from tieout.evaluate.grading import orders_or_claims_action
from tieout.intake.sources import find_sources
from tieout.pipeline.demo import DEMO_AS_AT, examples_folder
from tieout.pipeline.options import Options
from tieout.pipeline.run import Run
from tieout.report.display import all_evidence, show

CHECKS = Path(__file__).resolve().parents[1] / "src" / "tieout" / "checks"
OPTIONS = Options(as_at=DEMO_AS_AT, reader="keyword", jobs=1, patterns=True)


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for check in ("income", "filing", "plan"):
        build_app(["sample"])(["sample", check, "-o", str(folder / check)], standalone_mode=False)
    return find_sources([examples_folder(), *sorted(folder.glob("*/documents"))])


@pytest.fixture(scope="module")
def results(sources):
    checked = [result for result in Run(sources, OPTIONS) if not result.skipped]
    assert len(checked) > 180
    return checked


def own_words(result):
    """All that a result says, but for the one field that is a copy of somebody's note."""
    yield result.headline
    yield from (show(value) for name, value in result.fields.items() if name != "preparer_note")
    yield from result.working.values()
    yield from (finding.message for finding in result.findings)
    yield from (alternative.meaning for alternative in result.alternatives)
    for section in result.sections:
        yield section.note or ""
        yield from (show(cell) for row in section.rows for cell in row.cells)


def test_no_result_orders_or_claims_an_action(results):
    assert any(reading.set_aside for result in results for reading in result.readings)
    assert [
        words for result in results for words in own_words(result) if orders_or_claims_action(words)
    ] == []


def test_no_message_in_any_checks_source_does_either():
    trees = [ast.parse(path.read_bytes()) for path in CHECKS.rglob("*.py")]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and id(n) not in docstrings]
    assert [text for text in texts if isinstance(text, str) and orders_or_claims_action(text)] == []


def test_every_stated_field_has_evidence_or_its_working(results):
    bare = {
        (result.kind, name)
        for result in results
        for name, value in result.fields.items()
        if value not in (None, [], ())
        and not result.evidence.get(name)
        and name not in result.working
    }
    assert bare == set()


def test_every_quotation_stands_on_its_line_but_for_masked_digits(results, sources):
    lines = {source.name: source.read().decode(errors="replace").splitlines() for source in sources}
    cited = [item for result in results for item in all_evidence(result) if item.page is None]
    assert len(cited) > 2000
    for item in cited:
        pattern = re.escape(item.quote).replace(r"\*", ".")
        assert re.search(pattern, lines[item.source][item.line - 1]), item


def test_leaving_out_the_working_changes_no_outcome(results, sources):
    def outcome(result):
        messages = [finding.message for finding in result.findings]
        return result.key, result.status, result.headline, result.fields, messages

    brief = Run(sources, replace(OPTIONS, worksheets=False))
    assert [outcome(r) for r in brief if not r.skipped] == list(map(outcome, results))
