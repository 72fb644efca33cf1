"""The confidential list."""

import pytest

from tests.checks.filing.builders import DAY, NEXT, message, patron, row


def daily(*days):
    return [row(day, f"2026-05-{day} 12:00", 4000) for day in days]


@pytest.mark.parametrize(
    ("log", "found"),
    [
        ([row("A", "12:00", 9000)], ["just_under_threshold"]),
        ([row("A", "12:00", "8999.99")], []),
        ([row("A", "12:00", 9500, tender="check")], []),
        ([row("A", "12:00", 10500)], []),
        (
            [row("A", f"{NEXT} 05:30", 8000), row("B", f"{NEXT} 06:20", 2500)],
            ["across_day_boundary"],
        ),
        ([row("A", f"{NEXT} 05:30", 8000), row("B", f"{NEXT} 09:01", 2500)], []),
        (daily(11, 13, 17), ["over_several_days"]),
        (daily(11, 13, 18), []),
    ],
)
def test_each_pattern_and_its_near_miss(casino, log, found):
    patterns = casino(log, patterns=True).of("pattern")
    assert [result.fields["pattern"] for result in patterns] == found
    for result in patterns:
        assert result.confidential
        assert len(result.findings[0].evidence) == len(log)


def test_records_that_nearly_match(casino):
    log = [row("A", "10:00", 6000), row("B", "11:00", 6000, who="P2")]
    mistyped = patron("P2", born="1971-03-25", document="K7730145", tin="601448273")
    [near] = casino(log, [patron(), mistyped], patterns=True).results
    assert f"above the threshold on {DAY}" in message(near, "near_match")
    stranger = "P2,Ravi,Stroud,1971-03-24,K7730145,601448273,3 Elm Way,2026-01-05"
    assert casino(log, [patron(), stranger], patterns=True).results == []


def test_patterns_appear_only_on_request_and_change_no_draft(casino):
    files = {
        "log": [*daily(13, 14, 15), row("A", "12:00", 11000)],
        "drafts": [f"D,P1,{DAY},11000,"],
    }
    plain, asked = casino(**files), casino(**files, patterns=True)
    assert [result.kind for result in asked.results] == ["draft", "pattern"]
    assert plain.results == asked.of("draft")
