"""What the pages hold. How they behave is in test_browser.py."""

import ast
import re
from pathlib import Path

import pytest
from lxml import html

import tieout
from tests.desk.builders import CAGE_LOG, DRAFTS, PLANS, as_bytes, book, pdf_stub, stub
from tieout.cli import main
from tieout.desk.rulebooks import parts_of
from tieout.desk.web import guard
from tieout.desk.wording import plainly
from tieout.pipeline.demo import DEMO_AS_AT, example_sources
from tieout.store.rulebooks import KeptRulebook

LISTS = ("/", "/queue", "/dashboard", "/rulebooks", "/evaluations", "/audit")
DEFAULT = "/workspaces/default"
FLAG = re.compile(r"(?<![\w-])--[a-z]|`tieout ")


def tree(desk, path, **params):
    return html.fromstring(desk.http.get(path, params=params or None).raise_for_status().text)


def case(desk, name, **params):
    return tree(desk, f"/results/{desk.results()[name]['number']}", **params)


def test_an_empty_desk_says_so_on_every_page(local):
    for path in LISTS:
        assert tree(local, path).find_class("empty") or path == "/rulebooks"


def test_every_page_of_the_examples_is_whole_and_loads_nothing_from_elsewhere(local):
    local.upload({s.name: s.read() for s in example_sources()}, as_at=str(DEMO_AS_AT))
    cases = [f"/results/{r['number']}" for r in local.get("/api/results")["results"]]
    books = [f"/rulebooks?digest={book['digest']}" for book in local.get("/api/rulebooks")]
    files = [f"/files/{file['number']}" for file in local.get(f"/api{DEFAULT}")["files"]]
    tabs = [DEFAULT + tab for tab in ("", "/map", "/rules", "/options", "/history", *files)]
    for path in (*LISTS, "/users", "/account", "/batches/1", *tabs, *cases, *books):
        page = html.fromstring(local.http.get(path).raise_for_status().text)
        assert not FLAG.search(page.text_content()), path
        ids = page.xpath("//@id")
        assert len(ids) == len(set(ids)), path
        marks = {mark for marks in page.xpath("//@data-marks") for mark in marks.split()}
        assert marks <= set(ids), f"{path} cites what its source side lacks"
        assert all(link.startswith(("/", "#")) for _, _, link, _ in page.iterlinks() if link), path
        assert not page.xpath("//@style | //script[not(@src)]"), path
        controls = page.xpath("//input[not(@type='hidden')] | //select | //textarea")
        assert all(c.get("aria-label") or c.xpath("ancestor::label") for c in controls), path


def test_no_message_that_can_reach_a_page_names_a_flag():
    source = Path(tieout.__file__).parent
    texts = []
    for path in (
        p for name in ("checks", "intake", "tables") for p in (source / name).rglob("*.py")
    ):
        if FLAG.search(text := path.read_text("utf-8")):
            nodes = list(ast.walk(ast.parse(text)))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            strings = (n for n in nodes if isinstance(n, ast.Constant) and n not in docstrings)
            # The settings' names are filled in as the message is made.
            texts += (re.sub(r"(--set \w+\.)$", r"\1key=", str(n.value)) for n in strings)
    flagged = list(filter(FLAG.search, texts))
    assert len(flagged) > 10
    assert list(filter(FLAG.search, map(plainly, flagged))) == []


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Give --date-order dmy or --date-order mdy.", "Give the “Date order” option."),
        ("Odd. --map can give its meaning.", "Odd. The Map page can give its meaning."),
        ("Try --set filing.time_zone=UTC", "Try the setting “Time zone” = UTC"),
        ('"plan_id" in plan_id.csv is no plan_id', '"plan_id" in plan_id.csv is no plan ID'),
    ],
)
def test_a_message_is_put_in_a_pages_words(message, shown):
    assert plainly(message) == shown


def test_a_documents_own_words_are_never_reworded_and_the_grounds_are_marked(local):
    note = "Cheque bounced, see --map and plan_id"
    local.upload(book(f'"{note}"'))
    [quoted] = case(local, "C-3").xpath("//div[contains(@class, 'note')]/blockquote")
    assert quoted.text_content() == note
    assert "bounced" in "".join(quoted.xpath("mark/text()"))


def test_a_patron_or_a_payer_is_found_and_shown_by_name(local):
    plans = PLANS.replace("plan_id,", "payer_name,plan_id,")
    plans = re.sub(r"(?m)^(?=[A-C]-)", "Cy Other,", plans).replace("Cy Other,B", "Bo Müller,B")
    local.upload(book() | {"plans.csv": plans}, workspace="book")
    patrons = "patron_id,first_name,last_name,date_of_birth\nP1,Ada,Example,1970-01-31\n"
    local.upload({"log.csv": CAGE_LOG, "patrons.csv": patrons}, workspace="casino")
    for words, name in (("muller bo", "Bo Müller"), ("Example, Ada", "Ada Example")):
        [row] = tree(local, "/queue", q=words).xpath("//tbody/tr/th")
        assert name in row.text_content()
        assert name in tree(local, row.find("a").get("href")).findtext(".//h1")


def test_each_count_on_the_dashboard_and_a_workspace_is_that_of_its_list(local):
    local.upload(book() | {"s.txt": stub(), "letter.txt": "Dear reader"})
    local.decide(local.results()["A-1"], "review", review="false_alarm")
    dashboard = tree(local, "/dashboard")
    tiles = [*dashboard.find_class("tile"), *tree(local, DEFAULT).find_class("tile")]
    counted = [(tile.get("href"), tile.findtext("b")) for tile in tiles]
    for row in dashboard.xpath("//tr[th/a]"):
        counted.append((row.find("th/a").get("href"), row.findtext("td")))
    assert len(counted) > 9
    for address, count in counted:
        listed = html.fromstring(local.http.get(address).text).xpath("//tbody/tr")
        assert len(listed) == int(count), address
    assert "100% of those marked" in dashboard.text_content()


def test_a_file_is_drawn_with_each_rows_fate_and_everyone_who_brought_it(local, monkeypatch):
    files = book(more="R9,B-2,2026-02-15,5.00,VOID,\n")
    for name in ("ada", "bo"):
        monkeypatch.setattr(guard, "local_person", name.lower)
        local.upload(files)
    page = tree(local, f"{DEFAULT}/files/2", part="excluded")
    [row] = page.xpath("//table[@class='drawn']/tbody/tr")
    assert re.search(r"6\s+Excluded: .*void.*R9", row.text_content(), re.DOTALL)
    assert page.xpath("//th[span='received']/span[2]/text()") == ["Received"]
    assert re.search("Added by ada.*Added again by bo", page.text_content(), re.DOTALL)
    assert [e["actor"] for e in local.get("/api/audit") if e["action"] == "saved"] == ["bo", "ada"]


def test_a_table_shows_only_the_cases_own_rows_with_secrets_masked(local):
    patrons = "patron_id,last_name,date_of_birth,tin\nP1,Example,1970-01-31,412526102\n"
    log = CAGE_LOG.replace("amount", "amount,ssn").replace("11000.00", "11000.00,412526102")
    log = log.replace("9500.00", "9500.00,412526203")
    local.upload({"log.csv": log, "patrons.csv": patrons, "drafts.csv": DRAFTS})
    cells = case(local, "D1").xpath("//figure//td/text() | //figure//dd/text()")
    assert {"T1", "*****6102"} <= set(cells)
    assert {"T2", "412526102"}.isdisjoint(cells)


def test_a_single_wide_row_is_laid_out_so_that_all_of_it_is_in_sight(local):
    plans = PLANS.replace("days", "days,late_fee").replace(",30\n", ",30,7.25\n")
    local.upload(book() | {"plans.csv": plans})
    page = case(local, "B-2")
    [record] = page.find_class("record")
    assert record.xpath("div[dt='late_fee']/dd/text()") == ["7.25"]
    assert page.xpath("//tr[th='Late fee']/@data-marks") == [record.get("id")]
    assert "R3" in page.xpath("//table[@class='table-lines']//td/text()")


def test_a_file_that_was_not_understood_is_shown_without_its_long_numbers(local):
    local.upload({"odd.csv": "Wer,Nummer\nAda,412526102\n"})
    source = case(local, "odd.csv").find_class("sources")[0].text_content()
    assert "*****6102" in source and "412526102" not in source
    for tab in ("map", "files/1"):
        shown = local.get(f"{DEFAULT}/{tab}")
        assert "*****6102" in shown and "412526102" not in shown


def test_a_bad_row_is_shown_beside_its_error(local):
    local.upload(book(more="R9,B-2,someday,5.00,POSTED,\n"))
    assert "someday" in case(local, "B-2").xpath("//tr[contains(@class, 'quoted')]/td/text()")


def test_a_page_is_a_picture_with_boxes_and_only_its_own_case_can_fetch_it(local):
    local.upload({"loan/pay.pdf": pdf_stub(), "s.txt": stub("Bo Sample")})
    page = case(local, "pay")
    assert len(page.xpath("//div[@class='page']//rect")) > 5
    assert page.xpath("//figcaption/a/text()") == ["Borrower Ada Example"]
    [address] = page.xpath("//div[@class='page']/img/@src")
    assert local.http.get(address).content.startswith(b"\xff\xd8")
    other = local.results()["s"]["number"]
    elsewhere = local.http.get(f"/api/results/{other}/pages/1", params={"source": "loan/pay.pdf"})
    assert elsewhere.status_code == 404


def test_an_earlier_version_is_read_only(local):
    local.upload(book())
    local.answer(local.results()["A-1"], "counts")
    assert case(local, "A-1").xpath("//form[@id='review']")
    earlier = case(local, "A-1", version=1)
    assert "version 1 of 2" in earlier.text_content()
    assert not earlier.xpath("//main//form | //button[@data-answer][not(@disabled)]")


def test_the_queue_pages_and_its_export_carry_the_filters(local):
    plans = book()["plans.csv"] + "".join(f"N-{n},60,6,monthly,2026-05-01,0\n" for n in range(60))
    local.upload(book() | {"plans.csv": plans})
    first = tree(local, "/queue", status="clear", check="")
    second = html.fromstring(local.http.get(first.xpath("//a[@rel='next']/@href")[0]).text)
    assert [len(page.xpath("//tbody/tr")) for page in (first, second)] == [
        50,
        11,
    ]
    exported = local.http.get(second.xpath("//a[contains(@href, 'format=jsonl')]/@href")[0])
    assert len(exported.text.splitlines()) == 61
    opened = html.fromstring(local.http.get(second.xpath("//tbody//a/@href")[0]).text)
    back = opened.xpath("//a[@aria-keyshortcuts='q']/@href")[0]
    assert back.startswith("/queue?status=clear&page=2#")
    assert "No result matches" in local.get("/queue", q="nobody")


def test_wrong_addresses_give_a_page_or_json_and_never_a_fault(local):
    for path, status in [
        ("/results/7", 404),
        ("/results/99999999999999999999", 422),
        ("/queue?status=odd", 422),
        ("/nowhere", 404),
        ("/workspaces/none/map", 404),
        ("/rulebooks?digest=0", 404),
        ("/evaluations/none", 404),
    ]:
        response = local.http.get(path)
        assert (response.status_code, "Back to the workspaces" in response.text) == (
            status,
            True,
        ), path
    assert "no case 7" in local.http.get("/api/results/7").json()["detail"]
    for body in ({"data": {"review": "open"}}, {"content": "{"}, {"json": []}):
        assert "JSON object" in local.http.post("/api/results/7/review", **body).json()["detail"]


def test_a_rulebook_shows_the_values_in_force_with_the_files_comments():
    text = (
        '# Ours.\ncheck = "plan"\n# Days allowed.\ngrace = 3\n# Codes.\n[codes]\na = "#1"  # First.'
    )
    rules = {"check": "plan", "grace": 5, "codes": {"a": "#1"}}
    top, codes = parts_of(KeptRulebook("d", rules, text))
    assert (top.comment, top.settings) == ("Ours.", [("grace", 5, "Days allowed.")])
    assert codes == ("Codes", "Codes.", [("codes.a", "#1", "First.")])


def test_an_eval_run_on_the_desks_gold_set_shows_with_its_miss(local, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.txt").write_bytes(as_bytes(stub()))
    local.upload({"s.txt": stub()})
    local.decide(local.results()["s"], "correction", field="ytd_base_pay", value="36000")
    (tmp_path / "gold.jsonl").write_bytes(local.http.get("/api/gold").content)
    with pytest.raises(SystemExit, match="0"):
        main(["eval", "run", "s.txt", "--gold", "gold.jsonl", "--reader", "keyword"])
    [address] = tree(local, "/evaluations").xpath("//tbody//a/@href")
    misses = tree(local, address).find_class("misses")[0].text_content()
    assert "30000.00, and the key has 36000.00" in misses
    [run] = local.get("/api/evaluations")
    assert local.get(f"/api/evaluations/{run['run']}")["all_correct"] == 0


def test_a_code_that_the_check_asks_about_has_no_meaning_on_the_map(local):
    local.upload({"log.csv": CAGE_LOG + "T3,2026-03-10 14:00,P2,Jackpot,6000.00\n"})
    page = tree(local, f"{DEFAULT}/map")
    assert "1 unknown code" in page.xpath("//details[@open]/summary")[0].text_content()
    assert not page.xpath("//select[@data-code='Jackpot']/option[@selected]")
    assert page.xpath("//select[@data-code='chip_purchase_cash']/option[@selected]")


def test_a_rulebooks_comment_names_values_as_the_page_does():
    text = '# Ends:\n#   "keep_day"  as it is\n#   "drift"     moves. true: always\nend = 1\n'
    [part] = parts_of(KeptRulebook("digest", {"end": 1}, text))
    assert part.settings[0].comment == 'Ends: \n"keep day": as it is \n"drift": moves. Yes: always'
