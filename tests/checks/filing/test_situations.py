"""Situations on a casino's floor, kept as data under cases/.

A situation has its files by name, `results` with one line for each result, and optionally `set`
for settings and `says` for words of a note. A line gives the status and the id; for a patron's day
that is decided, the cash above the threshold; for a report, its filing status; and then any other
finding that calls for action.
"""

import pytest

from tests.checks.filing.builders import cases, check_files, codes, plain

TOPICS = (
    *("people", "cash", "tenders", "reversals"),
    *("exports", "departments", "reports", "identity"),
)
SITUATIONS = {f"{topic}: {name}": case for topic in TOPICS for name, case in cases(topic).items()}


def line_of(result):
    fields, words = result.fields, [result.status]
    if result.kind in ("draft", "patron_day") and not result.error:
        words.append(result.id)
    if result.status in ("attention", "clear"):
        for way in fields.get("unreported_directions", ()):
            words += way.removeprefix("cash_"), str(plain(fields[way]))
        words += [fields["filing_status"]] if result.kind == "draft" else []
        words += (code for code in codes(result) if code != "no_report_supplied")
    return " ".join(words)


@pytest.mark.parametrize("name", SITUATIONS)
def test_a_situation(tmp_path, name):
    case = SITUATIONS[name]
    files = {file: text for file, text in case.items() if "." in file}
    checked = check_files(tmp_path, files, as_at="2026-09-25", settings=case.get("set"))
    assert sorted(map(line_of, checked.results)) == sorted(case["results"])
    assert case.get("says", "") in " ".join(notice.message for notice in checked.notices)
