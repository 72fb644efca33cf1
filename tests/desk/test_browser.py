"""People's work at the desk, in the system's Chromium."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.desk.builders import (
    AS_AT,
    CAGE_LOG,
    DRAFTS,
    PASSWORD,
    PLANS,
    absent,
    as_bytes,
    book,
    pdf_stub,
    served,
    stub,
)
from tests.desk.clerk import Clerk
from tieout.cli import main

# The headless shell takes far less CPU than a whole browser.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
FLAGS = [
    *(
        "--disable-gpu",
        "--disable-software-rasterizer",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
    ),
    *(
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-smooth-scrolling",
    ),
]
MARKUP = "<img src=x onerror=alert(1)></td><script>alert(2)</script> {{ 7*7 }}"
WRONG_KEY = {"file": "s.txt", "fields": {"ytd_base_pay": "1.00"}}
WIDTHS = pytest.mark.parametrize("width", [390, 820, 1400])

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def tab():
    """One for all the tests. Each has its own port, and so its own storage."""
    found = map(shutil.which, BROWSERS)
    if not (path := next(filter(None, found), None)):
        absent("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        page, faults = browser.new_page(timezone_id="Asia/Tokyo"), []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("console", lambda note: "Policy" in note.text and faults.append(note.text))
        yield page, faults


@pytest.fixture
def width():
    return 1400


@pytest.fixture
def clerk(tab, local, width):
    """It fails its test on a script's error, a breach of the content policy, or an alert."""
    page, faults = tab
    faults.clear()
    page.set_viewport_size({"width": width, "height": 800})
    with served(local.app) as address:
        yield Clerk(page, address)
    assert faults == []


def open_case(clerk, local, name):
    clerk.go(f"/results/{local.results()[name]['number']}")


@WIDTHS
def test_a_loan_processor_from_the_first_stub_to_the_worksheet(clerk):
    page = clerk.page
    clerk.make_workspace("Loan 7")
    clerk.add({"february.pdf": pdf_stub(), "letter.txt": "Dear reader"}, AS_AT)
    clerk.sees("Papers to ask for")
    clerk.add({"bo.pdf": pdf_stub("Bo Sample")})
    clerk.sees("Last change: bo.pdf")
    clerk.look("overview")
    page.get_by_label("Remove bo.pdf").click()
    clerk.submit("Yes, remove it")
    clerk.await_overview()
    expect(page.locator("main")).not_to_contain_text("Bo Sample")

    clerk.follow("february.pdf")
    clerk.follow("Stub february")
    page.get_by_role("button", name="Correct, class or add a line").click()
    missed = page.get_by_role("group", name="A line that was missed")
    for column, typed in {"Line": "Call-out", "Current": "650", "YTD": "650"}.items():
        missed.get_by_label(column, exact=True).fill(typed)
    missed.get_by_label("Class").select_option("overtime")
    clerk.type_correction("Gross pay", "5,650.00")
    clerk.look("stub")
    clerk.submit("Save")
    expect(clerk.field("Gross pay")).to_contain_text("Corrected; it was read as 5,000.00")
    expect(clerk.field("YTD overtime pay")).to_contain_text("650.00")
    expect(clerk.field("Qualifying monthly income").locator(".value")).to_have_text("5,000.00")
    clerk.field("Gross pay").get_by_role("button", name="Show where").click()
    expect(page.locator("rect.lit")).to_be_in_viewport()
    assert page.locator(".page img").evaluate("image => image.naturalWidth") > 500

    clerk.follow("Loan 7")
    sheets = clerk.export()
    assert "Household income: Ada Example" in sheets["summary"]
    assert "Call-out" in sheets["worksheets"]


@WIDTHS
def test_a_compliance_officer_from_the_first_log_to_the_examiners_pack(clerk, width):
    page = clerk.page
    clerk.make_workspace("March")
    patrons = "patron_id,first_name,last_name,date_of_birth\nP2,Bo,Sample,1970-01-31\n"
    clerk.add({"log.csv": CAGE_LOG, "patrons.csv": patrons}, AS_AT)
    clerk.add({"drafts.csv": DRAFTS})
    clerk.sees("Was attention, and is no longer reported")

    clerk.follow("Rules")
    page.get_by_label("Threshold", exact=True).fill("9000")
    page.get_by_role("button", name="See what would change").click()
    expect(page.locator("#trial")).to_contain_text("1 new")
    clerk.look("rules")
    clerk.submit("Keep for this workspace")
    clerk.await_overview()
    clerk.look("overview")

    clerk.follow("Review them")
    clerk.sees("Bo Sample")
    clerk.look("queue")
    clerk.follow("P2 2026-03-10")
    page.get_by_label("Comment").fill("Report drafted today")
    clerk.look("wide case" if width > 1000 else "narrow case")
    with page.expect_navigation():
        page.get_by_role("button", name="Sent back").click()
    clerk.go("/workspaces/March")
    sheets = clerk.export()
    assert "Bo Sample" in sheets["reportable"]
    assert re.search("Sent back.*Report drafted today", sheets["patron_day"])


@WIDTHS
def test_a_servicing_clerk_from_the_first_export_to_the_corrections(clerk):
    page = clerk.page
    clerk.make_workspace("Tuition")
    own = "Beleg,Vertrag,Wann,Wieviel,Lage,Rest\nR1,A-1,2026-01-15,300.00,GUT,300.00\n"
    clerk.add({"plans.csv": PLANS, "zahlungen.csv": own}, AS_AT)
    clerk.follow("Map")
    table = page.locator(".mapped", has_text="zahlungen.csv")
    expect(table).to_contain_text("2026-01-15")
    table.get_by_label("This table holds").select_option("receipts")
    meanings = {"Rest": "amount", "Wieviel": "amount", "Vertrag": "plan_id", "Lage": "status"}
    for heading, meaning in (meanings | {"Wann": "received"}).items():
        table.get_by_label(f"{heading} means").select_option(meaning)
    expect(table.get_by_label("Rest means")).to_have_value("")
    table.get_by_label("Rest means").select_option("ignore")
    table.get_by_label("GUT").select_option("settled")
    clerk.look("map")
    clerk.submit("Keep and check again")
    clerk.await_overview()
    expect(page.locator(".tile.clear b")).to_have_text("1")

    later = "receipt_id,plan_id,received,amount,Adj,note\nR2,B-2,2026-02-15,600.00,12.50,\n"
    clerk.add({"receipts.csv": later + "R3,C-3,2026-02-15,150.00,4.25,Cheque bounced.\n"})
    expect(page.locator(".first")).to_contain_text("holds up 2 cases")
    clerk.look("book")
    clerk.submit('The column "Adj" changes nothing here')
    expect(page.locator(".tile.undecided b")).to_have_text("0")
    with page.expect_download() as download:
        page.get_by_label("Download Corrections as CSV").click()
    assert "C-3,reverse receipt,150.00" in download.value.path().read_text("utf-8")
    clerk.follow("receipts.csv", within=page.locator(".held"))
    clerk.look("file")


def test_a_dropped_folder_is_answered_and_reviewed_by_keyboard(clerk, local, tmp_path):
    page = clerk.page
    (tmp_path / "march").mkdir()
    (tmp_path / "march/receipts.csv").write_bytes(as_bytes(book(MARKUP)["receipts.csv"]))
    clerk.make_workspace("<img src=x onerror=alert(3)>")
    page.get_by_label("Choose a folder").set_input_files(tmp_path / "march")
    dropped = page.evaluate_handle(
        "text => { const held = new DataTransfer(); "
        "held.items.add(new File([text], 'plans.csv')); return held }",
        PLANS,
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    page.get_by_text("More options").click()
    page.get_by_label("Encoding").fill("runes")
    page.get_by_label("As at").fill(AS_AT)
    page.get_by_role("button", name="Check the files").click()
    expect(page.get_by_role("alert")).to_contain_text('The “Encoding” option: "runes" is not')
    page.get_by_label("Encoding").fill("cp1252")
    clerk.submit("Check the files")
    clerk.await_overview()
    clerk.follow("Cases")
    page.keyboard.press("j")
    clerk.press("Enter", "A-1")
    clerk.press("1", "A-1")
    page.keyboard.press("c")
    page.keyboard.type("r, s and f")
    page.keyboard.press("Escape")
    # The answer moved A-1 down the queue. The next case is still the one that stood behind it.
    clerk.press("r", "B-2")
    assert local.history(local.results()["A-1"])[-1]["details"] == {"comment": "r, s and f"}

    page.get_by_role("button", name="Reviewed").hover()
    with page.expect_navigation():
        page.mouse.down()
        page.mouse.up()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect(page.locator(".note blockquote")).to_have_text(MARKUP)
    assert page.locator("main img, main script").count() == 0
    clerk.press("q", "<img src=x")
    assert list(local.results(review="open")) == ["C-3"]


def test_what_was_typed_outlives_a_conflict_and_another_case(clerk, local):
    page = clerk.page
    local.upload(book("Part of this was refunded.") | {"s.txt": stub()})
    open_case(clerk, local, "C-3")
    page.locator(".note summary").click()
    page.get_by_label("Answer").select_option(label="Part of the receipt went back")
    page.get_by_role("spinbutton", name="Amount").fill("40")
    page.get_by_label("Comment").fill(MARKUP)
    open_case(clerk, local, "s")
    clerk.type_correction("YTD base pay", "36,000")
    clerk.type_correction("Employer name", "Other Works")
    page.get_by_label("Comment").fill("Half written")
    local.decide(local.results()["s"], "review", review="sent_back")
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.get_by_role("alert")).to_contain_text("Sent back")
    clerk.follow("Reload")
    clerk.submit("Save")
    fields = local.results()["s"]["fields"]
    assert (fields["ytd_base_pay"], fields["employer_name"]) == ("36000.00", "Other Works")
    expect(page.get_by_label("Comment")).to_have_value("Half written")

    open_case(clerk, local, "C-3")
    clerk.submit("Save")
    expect(clerk.field("Paid to date").locator(".value")).to_have_text("110.00")
    clerk.submit("Save comment")
    expect(page.locator(".history blockquote")).to_have_text(MARKUP)
    expect(page.get_by_label("Comment")).to_have_value("")
    assert local.results()["C-3"]["review"] == "open"
    assert not re.search("UTC|paid_to_date", page.locator(".sheet").inner_text())


def test_options_a_rulebook_and_the_map_are_changed_and_the_workspace_deleted(clerk, local):
    page = clerk.page
    local.upload(book(), as_at="", set="plan.tolerance=5")
    local.http.post("/api/batches/1/map", json={"codes": {"status": {"ZQ": "settled"}}})
    clerk.go("/workspaces/default")
    clerk.await_overview()
    clerk.follow("Open Options")
    page.get_by_label("As at").fill("2062-03-20")
    clerk.submit("Keep for this workspace")
    clerk.await_overview()
    clerk.follow("Correct the date")
    page.get_by_label("It should be").fill(AS_AT)
    clerk.submit("Correct the date")
    clerk.sees("1 case is waiting")
    clerk.follow("Rules")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    own = re.sub("tolerance = .5.", "tolerance = 200", download.value.path().read_text("utf-8"))
    upload = {"name": "ours.toml", "mimeType": "text/plain", "buffer": own.encode("utf-16")}
    page.get_by_label("Or upload your own").set_input_files(upload)
    clerk.submit("Keep for this workspace")
    clerk.sees("Nothing is waiting")
    clerk.follow("Map")
    clerk.submit("Forget ZQ")
    expect(page.locator(".tile.undecided b")).to_have_text("1")
    clerk.follow("Options")
    page.get_by_role("button", name="Delete").click()
    clerk.submit("Yes, delete it")
    clerk.sees("Start with a workspace")


@pytest.mark.parametrize("width", [390])
def test_an_admin_adds_users_who_change_their_own_passwords(clerk, local, tmp_path, monkeypatch):
    page = clerk.page
    local.upload(book())
    own = ("/workspaces/default/options", "/workspaces/default/history", "/batches/1")
    for path in ("/", "/dashboard", "/rulebooks", *own):
        clerk.go(path)
        clerk.look(path)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.txt").write_bytes(as_bytes(stub()))
    (tmp_path / "gold.jsonl").write_text(json.dumps(WRONG_KEY), "utf-8")
    with pytest.raises(SystemExit, match="0"):
        main(["eval", "run", "s.txt", "--gold", "gold.jsonl", "--reader", "keyword"])
    clerk.go("/evaluations")
    clerk.look("accuracy")
    clerk.go(page.locator("tbody a").get_attribute("href"))
    clerk.sees("Misses: 1")
    clerk.look("run")
    assert "ytd_base_pay" not in page.locator("main").inner_text()
    clerk.follow("All runs")
    clerk.follow("Export the gold set")
    clerk.sees("There is no gold set yet")

    def sign_in(password):
        page.get_by_label("Name").fill("ada")
        page.get_by_label("Password").fill(password)
        clerk.look("sign-in")
        clerk.submit("Sign in")

    clerk.go("/users")
    for name in ("ada", "bo"):
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("First password").fill(PASSWORD)
        if name == "ada":
            page.get_by_label("The password again").fill("mistyped")
            page.get_by_role("button", name="Add the user").click()
            expect(page.get_by_role("alert")).to_contain_text("differ")
            page.get_by_label("The password again").fill(PASSWORD)
        clerk.submit("Add the user")
        if name == "ada":
            sign_in(PASSWORD)
    page.get_by_label("New password for bo").fill(PASSWORD * 2)
    clerk.look("users")
    clerk.submit("Save bo")
    clerk.follow("Change your password")
    clerk.look("password")
    page.get_by_label("Current password").fill(PASSWORD)
    for label in ("New password", "New password again"):
        page.get_by_label(label, exact=True).fill(PASSWORD * 3)
    clerk.submit("Change it")
    assert page.locator(".top").bounding_box()["height"] < 60
    page.get_by_role("button", name="Menu").click()
    clerk.submit("Sign out")
    clerk.go("/audit")
    sign_in(PASSWORD * 3)
    clerk.sees(re.compile("Signed out.*password of ada.*password of bo", re.DOTALL))
    clerk.look("audit")
