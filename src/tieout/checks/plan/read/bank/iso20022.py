"""ISO 20022: camt.052, .053 and .054, pacs.004 and pain.002, in any version."""

import re
from collections.abc import Iterator
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING

from tieout.checks.plan.read.bank.items import (
    Balances,
    BankFile,
    Collected,
    Returned,
    first_reference,
    references,
)
from tieout.checks.plan.read.bank.reasons import GERMAN_KEYS, reason_for
from tieout.checks.plan.read.bank.statements import (
    CHARGE,
    INTEREST,
    RETURNED,
    Booking,
    meanings_of,
    names_a_return,
    read_booking,
)
from tieout.core.dates import Period
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.money import digits_of, to_units
from tieout.core.words import counted
from tieout.intake.amounts import parse_amount
from tieout.intake.dates import parse_date
from tieout.intake.xml import XmlDocument

if TYPE_CHECKING:
    from lxml.etree import _Element

_MESSAGES = {
    "BkToCstmrAcctRpt": "camt.052",
    "BkToCstmrStmt": "camt.053",
    "BkToCstmrDbtCdtNtfctn": "camt.054",
    "PmtRtr": "pacs.004",
    "pacs.004": "pacs.004",
    "CstmrPmtStsRpt": "pain.002",
    "pain.002": "pain.002",
}
# The first versions name the message element by its number, or add the version to its name.
_MESSAGE = re.compile(rf"<(?:\w+:)?({'|'.join(_MESSAGES)})(?:V\d\d|[\d.]+)?[\s>/]")
_FAMILY = "BkTxCd/Domn/Fmly/SubFmlyCd"
_OWN_CODE = "BkTxCd/Prtry/Cd"
# German banks write a SWIFT code, a business code, a journal and a reason: NRTI+109+9002+906.
_GERMAN_CODE = re.compile(r"[NF]([A-Z]{3})(?:\+(\d{3})(?:\+[^+]*\+(\d{3}))?|$)")
_SUCCESS = "0000"
_REFUSED = ("RJCT", "CANC")
_EXACT = tuple(f"Refs/{name}" for name in ("EndToEndId", "InstrId", "TxId", "UETR", "ChqNb"))
_STANDING = ("Refs/MndtId", "RmtInf/Strd/CdtrRefInf/Ref")
_WORDS = ("RmtInf/Ustrd", "RltdPties/Dbtr//Nm", "RltdPties/UltmtDbtr//Nm", "AddtlTxInf")
_BOOKED_ON = ("BookgDt/Dt", "BookgDt/DtTm", "ValDt/Dt", "ValDt/DtTm")


class _Node:
    """An element, searched by local names. An absent one has no text and no children."""

    def __init__(self, element: "_Element | None", document: XmlDocument) -> None:
        self._element = element
        self._document = document

    def __bool__(self) -> bool:
        return self._element is not None

    def all(self, path: str) -> list["_Node"]:
        found = [] if self._element is None else self._element.findall(_anywhere(path))
        return [_Node(element, self._document) for element in found]

    def first(self, *paths: str) -> "_Node":
        """The first of these that holds a value."""
        nodes = (node for path in paths for node in self.all(path) if node.value)
        return next(nodes, self.absent)

    def text(self, *paths: str) -> str:
        return self.first(*paths).value

    def texts(self, *paths: str) -> list[str]:
        return [node.value for path in paths for node in self.all(path)]

    def day(self, *paths: str) -> date | None:
        node = self.first(*paths)
        try:
            return parse_date(node.value[:10]) if node else None
        except BadValue as error:
            raise error.at(node.cite()[0].place) from error

    @property
    def absent(self) -> "_Node":
        return _Node(None, self._document)

    @property
    def value(self) -> str:
        return "" if self._element is None else (self._element.text or "").strip()

    @property
    def currency(self) -> str | None:
        return None if self._element is None else self._element.get("Ccy")

    @property
    def units(self) -> int | None:
        if not self:
            return None
        try:
            return abs(to_units(parse_amount(self.value, "."), digits_of(self.currency)))
        except BadValue as error:
            raise error.at(self.cite()[0].place) from error

    def cite(self) -> tuple[Evidence, ...]:
        return () if self._element is None else (self._document.cite(self._element),)


@lru_cache(maxsize=128)
def _anywhere(path: str) -> str:
    """The path in any namespace."""
    return re.sub(r"\w+", r"{*}\g<0>", path)


def message_type(document: XmlDocument) -> str | None:
    found = _MESSAGE.search(document.text)
    return _MESSAGES[found[1]] if found else None


def read_iso20022(document: XmlDocument, message: str) -> BankFile:
    root, origin = _Node(document.root, document), f"{message} file"
    if message == "pacs.004":
        found = [_returned_payment(root, item, origin) for item in root.all(".//TxInf")]
        return BankFile(document.source, origin, tuple(found))
    read = _rejections if message == "pain.002" else _statement
    outcomes = list(read(root, origin))
    others = outcomes.count(None)
    statements = root.all(".//Stmt")
    return BankFile(
        document.source,
        origin,
        tuple(outcome for outcome in outcomes if isinstance(outcome, Returned)),
        (counted(others, "other item"),) if others else (),
        collected=tuple(outcome for outcome in outcomes if isinstance(outcome, Collected)),
        periods=tuple(filter(None, map(_period, statements))),
        balances=tuple(filter(None, map(_balances, statements))),
    )


def _period(statement: _Node) -> Period | None:
    days = [statement.day("FrToDt/FrDtTm"), statement.day("FrToDt/ToDtTm")]
    days += [balance.day("Dt/Dt", "Dt/DtTm") for balance in _ends(statement) if balance]
    known = [day for day in days if day]
    return Period(min(known), max(known)) if known else None


def _ends(statement: _Node) -> tuple[_Node, _Node]:
    """The booked balances at the start and at the end."""
    by_type = {bal.text("Tp/CdOrPrtry/Cd", "Tp/Cd"): bal for bal in statement.all("Bal")}
    absent = statement.absent
    return by_type.get("OPBD") or by_type.get("PRCD", absent), by_type.get("CLBD", absent)


def _balances(statement: _Node) -> Balances | None:
    opening, closing = _ends(statement)
    if not (opening and closing):
        return None
    amounts = [_signed(entry) for entry in statement.all("Ntry") if _is_booked(entry)]
    first, last = opening.first("Amt"), closing.first("Amt")
    evidence = (*first.cite(), *last.cite())
    return Balances.of(_signed(opening), amounts, _signed(closing), last.currency, evidence)


def _signed(holder: _Node) -> int:
    return (holder.first("Amt").units or 0) * (-1 if holder.text("CdtDbtInd") == "DBIT" else 1)


def _is_booked(entry: _Node) -> bool:
    return entry.text("Sts", "Sts/Cd", "Sts/Prtry").upper() in ("BOOK", "BOOKED", "")


def _statement(root: _Node, origin: str) -> Iterator[Returned | Collected | None]:
    """Each item of each entry: the return or the payment that it is, or None."""
    created = root.day(".//GrpHdr/CreDtTm")
    for entry in root.all(".//Ntry"):
        items = entry.all(".//TxDtls")
        amounts = [item.first("AmtDtls/TxAmt/Amt", "Amt", "AmtDtls/InstdAmt/Amt") for item in items]
        is_itemised = len(items) > 1 and sum(a.units or 0 for a in amounts) == abs(_signed(entry))
        for at, item in enumerate(items or [entry.absent]):
            if _is_return(entry, item):
                yield _entry_item(entry, item, len(items) <= 1, origin, created)
            elif is_itemised:
                yield _credit(entry, item, amounts[at], origin)
            elif not at:
                alone = item if len(items) == 1 else entry.absent
                yield _credit(entry, alone, entry.first("Amt"), origin)


def _codes(entry: _Node, item: _Node) -> tuple[str, ...]:
    codes = [f"iso:{holder.text(_FAMILY)}" for holder in (entry, item)]
    for holder in (entry, item):
        if german := _GERMAN_CODE.match(holder.text(_OWN_CODE)):
            codes += [f"swift:{german[1]}", f"gvc:{german[2]}"]
        elif holder.text("BkTxCd/Prtry/Issr").upper().startswith("BAI"):
            codes.append(f"bai:{holder.text(_OWN_CODE)}")
    return tuple(codes)


def _credit(entry: _Node, item: _Node, amount: _Node, origin: str) -> Collected | None:
    day, whole = entry.day(*_BOOKED_ON), _signed(entry)
    if day is None or whole <= 0 or not _is_booked(entry):
        return None
    reference = item.first("Refs/EndToEndId")
    booking = Booking(
        day=day,
        amount=amount.units or 0,
        currency=amount.currency,
        text=_words(entry, item),
        evidence=(*amount.cite(), *reference.cite()),
        codes=_codes(entry, item),
        exact=references(*item.texts(*_EXACT)),
        standing=references(*item.texts(*_STANDING)),
        own_id=first_reference(item.text("Refs/AcctSvcrRef"), entry.text("AcctSvcrRef")),
        whole=whole if whole != amount.units else None,
    )
    found = read_booking(booking, origin)
    if not isinstance(found, Collected):
        return None
    is_batch = _batch_size(entry) > 1 and found.whole is None
    return found._replace(may_be_batch=True) if is_batch else found


def _words(entry: _Node, item: _Node) -> str:
    return " ".join(filter(None, (*item.texts(*_WORDS), entry.text("AddtlNtryInf"))))


def _is_return(entry: _Node, item: _Node) -> bool:
    """No one marker is always there."""
    meanings = meanings_of(_codes(entry, item))
    if item.text("RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry") == _SUCCESS or meanings & {CHARGE, INTEREST}:
        return False
    if item.first("RtrInf//*") or _is_reversal(entry) or RETURNED in meanings:
        return True
    words = (entry.text(_OWN_CODE), item.text(_OWN_CODE), entry.text("AddtlNtryInf"))
    return entry.text("CdtDbtInd") == "DBIT" and names_a_return(" ".join(words))


def _is_reversal(entry: _Node) -> bool:
    return entry.text("RvslInd").lower() in ("true", "1")


def _entry_item(
    entry: _Node, item: _Node, alone: bool, origin: str, created: date | None
) -> Returned:
    amount = item.first("AmtDtls/InstdAmt/Amt", "Amt", "AmtDtls/TxAmt/Amt")
    if not amount and alone:
        amount = entry.first("AmtDtls/InstdAmt/Amt", "Amt")
    units, payment = amount.units, None
    instructed = item.first("AmtDtls/InstdAmt/Amt") or (
        alone and entry.first("AmtDtls/InstdAmt/Amt")
    )
    if units is not None and not instructed:
        included, perhaps = _charges(item if item.all("Chrgs") or not alone else entry)
        units, payment = units - included, units - included - perhaps
    code = item.first("RtrInf/Rsn/Cd", "RtrInf/Rsn/Prtry")
    reference = item.first("Refs/EndToEndId")
    german = _GERMAN_CODE.match(item.text(_OWN_CODE) or entry.text(_OWN_CODE))
    reason_code = code.value or GERMAN_KEYS.get(german[3] if german else "")
    is_debit = (item.text("CdtDbtInd") or entry.text("CdtDbtInd")) == "DBIT"
    is_batch = alone and not item.all("Refs/EndToEndId") and _batch_size(entry) > 1
    exact, standing = references(*item.texts(*_EXACT)), references(*item.texts(*_STANDING))
    return Returned(
        origin=origin,
        kind="batch" if is_batch else "return",
        amount=units,
        currency=amount.currency or entry.first("Amt").currency,
        reason_code=reason_code,
        reason=reason_for(reason_code, " ".join(item.texts("RtrInf/AddtlInf"))),
        removes=is_debit if _is_booked(entry) else None,
        evidence=(*amount.cite(), *reference.cite(), *code.cite()) or entry.cite(),
        reference=first_reference(reference.value),
        exact=exact,
        standing=standing,
        own_id=first_reference(item.text("Refs/AcctSvcrRef"), entry.text("AcctSvcrRef")),
        day=entry.day(*_BOOKED_ON) or created,
        perhaps_collected=entry.day("ValDt/Dt", "ValDt/DtTm"),
        payment=payment,
        text=_words(entry, item),
        is_reversal=not is_debit and _is_booked(entry) and _is_reversal(entry),
    )


def _batch_size(entry: _Node) -> int:
    return sum(int(size) for size in entry.texts(".//Btch/NbOfTxs") if size.isdecimal())


def _charges(holder: _Node) -> tuple[int, int]:
    """The bank's charges that the amount is said to include, and those that it may."""
    sums = {"true": 0, "": 0}
    for charge in holder.all("Chrgs/Rcrd") or holder.all("Chrgs"):
        if (included := charge.text("ChrgInclInd").lower().replace("1", "true")) in sums:
            sums[included] += charge.first("Amt", "TtlChrgsAndTaxAmt").units or 0
    return sums["true"], sums[""]


def _returned_payment(root: _Node, item: _Node, origin: str) -> Returned:
    amount = item.first("RtrdIntrBkSttlmAmt", "RtrdInstdAmt")
    code = item.first("RtrRsnInf/Rsn/Cd", "RtrRsnInf/Rsn/Prtry")
    reference = item.first("OrgnlEndToEndId")
    answered = item.text(".//OrgnlMsgNmId") or root.text(".//OrgnlMsgNmId")
    mandates = references(*item.texts("OrgnlTxRef//MndtId"))
    return Returned(
        origin=origin,
        kind="return",
        amount=amount.units,
        currency=amount.currency,
        reason_code=code.value or None,
        reason=reason_for(code.value, " ".join(item.texts("RtrRsnInf/AddtlInf"))),
        # A returned transfer is a lost receipt only to its payee, who may not be us.
        removes=True if mandates or answered.lower().startswith("pacs.003") else None,
        evidence=(*amount.cite(), *reference.cite(), *code.cite()) or item.cite(),
        reference=first_reference(reference.value),
        exact=references(*item.texts("OrgnlEndToEndId", "OrgnlInstrId", "OrgnlTxId", "OrgnlUETR")),
        standing=mandates,
        own_id=item.text("RtrId") or None,
        day=item.day("IntrBkSttlmDt") or root.day(".//GrpHdr/IntrBkSttlmDt", ".//GrpHdr/CreDtTm"),
        collected=item.day("OrgnlIntrBkSttlmDt", "OrgnlTxRef/IntrBkSttlmDt", ".//ReqdColltnDt"),
        payment=item.first("OrgnlIntrBkSttlmAmt", "OrgnlTxRef/IntrBkSttlmAmt").units,
    )


def _rejections(root: _Node, origin: str) -> Iterator[Returned | None]:
    """An item with no status of its own has its batch's, and a batch its file's."""
    found: list[Returned] = []
    for batch in root.all(".//OrgnlPmtInfAndSts") or [root]:
        own_rejections: list[Returned] = []
        status = batch.text("PmtInfSts") or root.text(".//GrpSts")
        items = batch.all(".//TxInfAndSts")
        for item in items:
            own = item.text("TxSts")
            gives_reason = item.first("StsRsnInf//*") and status in ("", "PART")
            is_rejected = (own or status) in _REFUSED or (not own and gives_reason)
            is_success = item.text("StsRsnInf/Rsn/Cd", "StsRsnInf/Rsn/Prtry") == _SUCCESS
            if is_rejected and not is_success:
                own_rejections.append(_rejection(root, batch, item, origin))
            else:
                yield None
        if not items and status in _REFUSED:
            own_rejections.append(_rejection(root, batch, batch.absent, origin))
        elif batch is not root:
            own_rejections += _unlisted(root, batch, own_rejections, origin)
        found += own_rejections
    if not any(item.kind == "batch" for item in found):
        group = next(iter(root.all(".//OrgnlGrpInfAndSts")), root.absent)
        found += _unlisted(root, group, found, origin)
    yield from found


def _unlisted(root: _Node, part: _Node, listed: list[Returned], origin: str) -> list[Returned]:
    """Rejections that a batch or a file counts, or implies by its status, and does not list."""
    counts = [n for n in part.all("NbOfTxsPerSts") if n.text("DtldSts") in _REFUSED]
    number = sum(int(n) for count in counts if (n := count.text("DtldNbOfTxs")).isdecimal())
    is_bare = part.text("PmtInfSts", "GrpSts") == "PART" and not part.all("NbOfTxsPerSts")
    if number <= len(listed) and not (is_bare and not root.all(".//TxInfAndSts") and not listed):
        return []
    total = sum(count.first("DtldCtrlSum").units or 0 for count in counts)
    rest = total - sum(item.amount or 0 for item in listed)
    stated = counts[0].first("DtldNbOfTxs") if counts else part.first("PmtInfSts", "GrpSts")
    whole = _rejection(root, part, part.absent, origin)
    unnamed = counted(number - len(listed), "payment") if number else "some payments"
    return [
        whole._replace(
            amount=rest if rest > 0 else None,
            removes=whole.removes is not False and (True if rest > 0 else None),
            reason=f"{unnamed} rejected, and the report does not say which",
            evidence=stated.cite(),
        )
    ]


def _rejection(root: _Node, batch: _Node, item: _Node, origin: str) -> Returned:
    """A rejected item; or, with none, a whole batch."""
    amount = item.first("OrgnlTxRef/Amt/InstdAmt", "OrgnlTxRef/IntrBkSttlmAmt")
    amount = amount if item else batch.first(".//OrgnlCtrlSum")
    reasons = ("StsRsnInf/Rsn/Cd", "StsRsnInf/Rsn/Prtry", "StsRsnInf/StsRsn/Cd")
    of_file = (f".//OrgnlGrpInfAndSts/{path}" for path in reasons)
    code = item.first(*reasons) or batch.first(*reasons) or root.first(*of_file)
    reference = item.first("OrgnlEndToEndId")
    answered = root.text(".//OrgnlMsgNmId").lower()
    mandates = references(*item.texts("OrgnlTxRef//MndtId"))
    collected = item.day("OrgnlTxRef/ReqdColltnDt")
    removes = None
    if mandates or collected or "008" in answered[:8]:
        removes = True
    elif item.all("OrgnlTxRef/ReqdExctnDt") or "001" in answered[:8]:
        removes = False
    if not item and not amount.units and removes:
        # A file that the bank could not read has no sum, so what it takes back is not known.
        removes = None
    return Returned(
        origin=origin,
        kind="return" if item else "batch",
        amount=amount.units if item else amount.units or None,
        currency=amount.currency,
        reason_code=code.value or None,
        reason=reason_for(code.value, " ".join(item.texts("StsRsnInf/AddtlInf"))),
        removes=removes,
        evidence=(*amount.cite(), *reference.cite(), *code.cite()) or batch.cite(),
        reference=first_reference(reference.value),
        exact=references(*item.texts("OrgnlEndToEndId", "OrgnlInstrId", "OrgnlUETR")),
        standing=mandates,
        own_id=item.text("StsId") or batch.text(".//OrgnlPmtInfId", ".//OrgnlMsgId") or None,
        day=root.day(".//GrpHdr/CreDtTm"),
        collected=collected,
        may_precede=collected is None,
    )
