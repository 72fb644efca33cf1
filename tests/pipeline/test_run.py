from decimal import Decimal

import pytest

import tieout
from tieout.checks import all_checks
from tieout.core.errors import UsageError

pytestmark = pytest.mark.usefixtures("plugins")

CLAIMS = "claim_id,claimed,purpose\nC1,20.00,stamps\nC2,75.00,taxi\n"


@pytest.fixture
def claims(tmp_path):
    path = tmp_path / "claims.pdf"
    path.write_text(CLAIMS, encoding="utf-8")
    return path


def statuses(*paths, **options):
    return [result.status for result in tieout.check(paths, **options)]


def test_a_plug_in_is_a_fourth_check_known_by_content(claims):
    first, second = tieout.check(claims)
    assert (first.status, first.fields["claimed"]) == ("clear", Decimal("20.00"))
    assert (second.status, second.findings[0].evidence[0].quote) == ("attention", "C2,75.00,taxi")


def test_a_setting_changes_the_outcome_and_the_digest(claims):
    usual = list(tieout.check(claims))[1]
    raised = list(tieout.check(claims, set={"petty.ceiling": "80"}))[1]
    assert raised.status == "clear"
    assert raised.rulebook.digest != usual.rulebook.digest


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"petty.cieling": "1"}}, r"Did you mean petty\.ceiling"),
        ({"set": {"petty.ceiling": "lots"}}, "ceiling: Input should be a valid decimal"),
        ({"set": {"ceiling": "1"}}, r"must read CHECK\.KEY"),
        ({"rulebook": "nope"}, 'no rulebook or file "nope"'),
        ({"as_at": "03/04/2026"}, "could be read two ways"),
        ({"covers": "2026-03-02..2026-03-01"}, "before it starts"),
        ({"reader": "oracle"}, "--reader is local, keyword or llm"),
        ({"send_unknown": True}, "go with --reader llm"),
        ({"jobs": 0}, "--jobs"),
    ],
)
def test_a_wrong_option_is_refused_at_the_call(claims, options, message):
    with pytest.raises(UsageError, match=message):
        tieout.check(claims, **options)


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        (
            "rulebook",
            'check="petty"\nname="m"\ntitle="t"\nceiling=1\nroof=2',
            "roof: there is no such",
        ),
        ("rulebook", 'check="petty"\nname="m"\ntitle="t"', "ceiling: Field required"),
        ("rulebook", "check=petty", "not valid TOML.*line 1"),
        (
            "map",
            '[columns.claims]\n"Sum" = "clamed"',
            r'columns\.claims\."Sum": "clamed" is not one',
        ),
        ("map", '[colums.claims]\n"Sum" = "claimed"', "colums: there is no such key"),
    ],
)
def test_a_mistake_in_a_rulebook_or_map_names_the_key(claims, tmp_path, option, text, message):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8-sig")
    with pytest.raises(UsageError, match=message):
        tieout.check(claims, **{option: tmp_path / "mine.toml"})


def test_a_letter_is_skipped_in_a_folder_and_unreadable_when_named(claims, tmp_path):
    (tmp_path / "letter.txt").write_text("Dear all,\nthe office is shut.", encoding="utf-8")
    assert statuses(tmp_path) == ["skipped", "clear", "attention"]
    assert statuses(tmp_path / "letter.txt") == ["unreadable"]


def test_a_bad_file_or_a_bug_costs_one_result(claims, tmp_path, monkeypatch):
    monkeypatch.delenv("TIEOUT_DEBUG")
    (tmp_path / "a").write_bytes(b"")
    (tmp_path / "b").write_bytes(b"bug")
    assert statuses(tmp_path, tmp_path / "gone") == [
        *("unreadable", "unreadable", "unreadable", "clear", "attention")
    ]


def test_keys_stay_unique_when_two_files_hold_one_subject(claims, tmp_path):
    (tmp_path / "again").write_text(CLAIMS, encoding="utf-8")
    keys = [result.key for result in tieout.check(tmp_path)]
    assert keys == [f"petty:claim:{key}" for key in ("C1", "C2", "C1#2", "C2#2")]


def test_which_copy_is_the_second_does_not_depend_on_the_order_given(claims, tmp_path):
    again = tmp_path / "again"
    again.write_text(CLAIMS.replace("20.00", "21.00"), encoding="utf-8")
    for paths in ([claims, again], [again, claims]):
        claimed = {result.key: result.fields["claimed"] for result in tieout.check(paths)}
        assert (claimed["petty:claim:C1"], claimed["petty:claim:C1#2"]) == (21, 20)


def test_no_result_carries_a_tax_id(claims):
    claims.write_text(CLAIMS.replace("taxi", "for SSN 412-52-6102"), encoding="utf-8")
    published = str([tieout.to_json(result) for result in tieout.check(claims)])
    assert "412-52" not in published
    assert "***-**-6102" in published


def test_a_check_with_no_index_is_given_all_its_papers_together(claims, monkeypatch):
    check = all_checks()["petty"]
    alone = check.parse
    monkeypatch.setattr(check, "parse", lambda *given: [[case] for case in alone(*given) or ()])
    monkeypatch.setattr(check, "join", lambda papers, _: [case for [case] in reversed(papers)])
    assert [result.id for result in tieout.check(claims)] == ["C2", "C1"]
