"""Runs the cases in cases/*.toml, which a servicing lead can read and add to.

A case gives its files, on top of those under `[files]`; an empty text leaves one out. Each line of
`expect` is a result: its kind, its id (`*` for any) and its status, then any of `field=value`,
`+finding` and `-finding`. A result that no line names must be `clear`.
"""

import shlex
import tomllib
from pathlib import Path

import pytest

import tieout
from tests.checks.plan.builders import check

AS_AT = "2026-09-30"


def cases():
    for path in sorted(Path(__file__).with_name("cases").glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        for case in data["case"]:
            files = data.get("files", {}) | case.get("files", {})
            yield pytest.param(files, case, id=f"{path.stem}: {case['about']}")


def facts_of(result):
    shown = tieout.to_json(result)
    fields = {f"{name}={value}" for name, value in shown["fields"].items()}
    return fields | {f"+{finding.code}" for finding in result.findings}


def fits(result, line):
    kind, name, status, *wanted = shlex.split(line)
    facts = facts_of(result)
    return (
        (kind, status) == (result.kind or "file", result.status)
        and name in ("*", result.id)
        and all(f"+{w[1:]}" not in facts if w[0] == "-" else w in facts for w in wanted)
    )


def described(result):
    figures = sorted(fact for fact in facts_of(result) if not fact.endswith(("None", "[]")))
    return f"{result.kind} {result.id} {result.status}: {result.headline}: {' '.join(figures)}"


@pytest.mark.parametrize(("files", "case"), list(cases()))
def test_case(tmp_path, files, case):
    for name, text in files.items():
        if text:
            (tmp_path / (name if "." in name else f"{name}.csv")).write_text(text, encoding="utf-8")
    left = check(tmp_path, as_at=case.get("as_at", AS_AT), set=case.get("set", {}))
    everything = "\n".join(map(described, left))
    for line in case["expect"].strip().splitlines():
        found = next((result for result in left if fits(result, line)), None)
        assert found is not None, f"no {line.strip()} in\n{everything}"
        left.remove(found)
    assert not [described(result) for result in left if result.status != "clear"], everything
