"""A person at the desk in a browser, who knows only what the pages say."""

import re

import openpyxl
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.desk.builders import as_bytes

_TOO_WIDE = """[document.documentElement, ...document.querySelectorAll('.fits, .sheet')]
    .filter((box) => box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.textContent.trim().slice(0, 60))"""
_examined = set()


class Clerk:
    def __init__(self, page, address):
        self.page = page
        self._address = address.rstrip("/")

    def go(self, path):
        self.page.goto(self._address + path)

    def look(self, kind):
        """Nothing overflows. On the first page of its kind, axe finds nothing serious."""
        page = self.page
        page.wait_for_load_state()
        too_wide = page.evaluate(_TOO_WIDE)
        assert not too_wide, too_wide
        if kind not in _examined:
            _examined.add(kind)
            found = Axe().run(page).response["violations"]
            serious = [v for v in found if v["impact"] in ("serious", "critical")]
            assert not serious, [(v["id"], v["nodes"][0]["html"]) for v in serious]

    def follow(self, name, role="link", within=None):
        # A test clicks faster than a person, and two of its clicks are no double click.
        self.page.evaluate("sessionStorage.removeItem('tieout-last-click')")
        with self.page.expect_navigation():
            (within or self.page).get_by_role(role, name=name, exact=True).first.click()

    def submit(self, name):
        self.follow(name, "button")

    def press(self, key, then):
        with self.page.expect_navigation():
            self.page.keyboard.press(key)
        expect(self.page.locator("h1")).to_contain_text(then)

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)

    def make_workspace(self, name):
        self.go("/")
        self.look("welcome")
        self.page.get_by_label("Name of a new workspace").fill(name)
        self.submit("Make a workspace")
        self.look("empty workspace")

    def add(self, files, as_at=""):
        chosen = [
            {"name": name, "mimeType": "application/octet-stream", "buffer": as_bytes(content)}
            for name, content in files.items()
        ]
        self.page.get_by_label("Choose files").set_input_files(chosen)
        self.page.get_by_label("As at").fill(as_at)
        self.submit("Check the files")
        self.await_overview()

    def await_overview(self):
        expect(self.page.locator(".standing")).to_be_visible()
        self.page.wait_for_load_state()

    def field(self, name):
        heading = self.page.get_by_role("rowheader", name=name, exact=True)
        return self.page.locator(".fields tbody", has=heading)

    def type_correction(self, name, value):
        self.field(name).get_by_role("button", name="Correct").click()
        box = self.field(name).get_by_label("The source says")
        expect(box).to_be_in_viewport()
        box.fill(value)

    def export(self):
        """Each sheet's rows, as one text."""
        self.page.get_by_text(re.compile("^Export( this view)?$")).click()
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name="Excel workbook").click()
        with download.value.path().open("rb") as stream:
            return {
                sheet.title: str(list(sheet.values)) for sheet in openpyxl.load_workbook(stream)
            }
