"""Knows an account file, and divides its lines by account and by heading."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tieout.checks.plan.read.text.wrapping import IndentedLine
from tieout.intake.text import TextDocument

HEADER = {
    "plan_id": re.compile(r"(?im)(?:^|\s)plan(?:\s+(?:id|no\.?|number|ref\w*))?\s*:\s*(\S+)"),
    "as_at": re.compile(
        r"(?im)\bas[\s-](?:at|of)(?:\s+date)?\s*:?\s*(\S.*?)(?:\s\s|\t|\s[a-z]+:|$)"
    ),
    "currency": re.compile(r"(?i)\bcurrency\s*:\s*(\S+)"),
}

_OPENING_LINES = 60
_SPACES = re.compile("[\u00a0\u2007\u2009\u202f]")
_RULE = re.compile(r"[-=_*\s]+")
_PAGE_NUMBER = re.compile(r"(?i)[-\s]*page \d+(?:(?: of |/)\d+)?[-\s]*")
_TITLE = re.compile(r"(?i)\s*(?:instal+ment|payment)\s+plan\s+reconciliation\b")
_HEADING = re.compile(
    r"""(?:(?P<terms>(?:(?:plan|contract|agreed)\s+)?terms)
         | (?P<schedule>(?:(?:payment|instal+ment)\s+)?schedule)
         | (?P<ledger>(?:receipts?|payments?)\s+(?:ledger|history)|ledger|receipts|payments)
         | (?P<standing>(?:(?:account|system)\s+)?standing|account\s+(?:status|summary))
         | (?P<notes>(?:account\s+)?(?:notes|comments|remarks))
        )(?:\s+(?:as|per)\s[a-z\s]+|\s*\([a-z\s]+\))?:?""",
    re.VERBOSE | re.IGNORECASE,
)
_OTHER_HEADING = re.compile(r"[A-Z][A-Za-z']+(?: [A-Za-z&/()']+){0,7}:?")


class AccountFile:
    """One account's lines."""

    __slots__ = ("closed", "document", "others", "sections")

    def __init__(self, document: TextDocument) -> None:
        self.document = document
        self.sections: dict[str, list[IndentedLine]] = {"header": []}
        """The lines above the first heading are the "header"."""
        self.others: list[list[IndentedLine]] = []
        """The sections that tieout does not know, each from its heading on."""
        self.closed = False
        """It ends with a rule of = signs."""

    @property
    def plan_id(self) -> str | None:
        found = HEADER["plan_id"].search("\n".join(line.text for line in self.sections["header"]))
        return found[1] if found else None


def is_account_file(document: TextDocument) -> bool:
    """It has the title; or it names a plan, and has headings for its terms and its ledger."""
    opening = document.lines[:_OPENING_LINES]
    if any(map(_TITLE.match, opening)):
        return True
    if not any(map(HEADER["plan_id"].search, opening)):
        return False
    return {"terms", "ledger"} <= {_section_under(line.strip()) for line in document.lines}


def split_accounts(document: TextDocument) -> Iterator[AccountFile]:
    """The accounts in a file: usually one, but a print run may hold many."""
    lines = _plain_lines(document)
    file = AccountFile(document)
    current, margin = file.sections["header"], None
    for number, line in enumerate(lines, 1):
        text = line.strip()
        if not text:
            continue
        first = text[0]
        if first in "-=_*" and _RULE.fullmatch(text):
            file.closed = first == "="
            continue
        indent = line.index(first)
        if margin is None or indent <= margin:
            if section := _section_under(text):
                current, margin, file.closed = file.sections.setdefault(section, []), indent, False
                continue
            if margin is not None and _TITLE.match(text):
                yield file
                file = AccountFile(document)
                current, margin = file.sections["header"], None
            elif margin is not None and _is_other_heading(file, margin, text):
                current = []
                file.others.append(current)
        current.append(IndentedLine(number, indent, text))
        file.closed = False
    yield file


def _plain_lines(document: TextDocument) -> Sequence[str]:
    """With ordinary spaces, a tab as the gap between two columns, and no sign of pages."""
    lines = document.lines
    whole = "\n".join(lines)
    if not whole.isascii() or "\t" in whole or "\f" in whole:
        lines = _SPACES.sub(" ", whole).replace("\f", "").replace("\t", "    ").split("\n")
    if "page" in whole.lower():
        lines = ["" if _PAGE_NUMBER.fullmatch(line) else line for line in lines]
    return lines


@lru_cache(maxsize=256)
def _section_under(heading: str) -> str | None:
    found = _HEADING.fullmatch(heading)
    return found.lastgroup if found else None


def _is_other_heading(file: AccountFile, margin: int, text: str) -> bool:
    """Words at the margin are a heading only in a file that indents what stands under one."""
    terms = file.sections.get("terms")
    if not terms or terms[0].indent <= margin:
        return False
    return (text.isupper() or text.istitle()) and _OTHER_HEADING.fullmatch(text) is not None
