"""ISO 20022, in any version: tells the messages apart, and reads pacs.004 and pain.002."""

import re
from collections.abc import Iterator

from tieout.checks.plan.read.bank.camt import SUCCESS, read_camt
from tieout.checks.plan.read.bank.items import BankFile, Returned, first_reference, references
from tieout.checks.plan.read.bank.nodes import IsoNode
from tieout.checks.plan.read.bank.reasons import reason_for
from tieout.core.words import counted
from tieout.intake.xml import XmlDocument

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
_REFUSED = ("RJCT", "CANC")


def message_type(document: XmlDocument) -> str | None:
    found = _MESSAGE.search(document.text)
    return _MESSAGES[found[1]] if found else None


def read_iso20022(document: XmlDocument, message: str) -> BankFile:
    root, origin = IsoNode(document.root, document), f"{message} file"
    if message == "pacs.004":
        found = [_returned_payment(root, item, origin) for item in root.all(".//TxInf")]
        return BankFile(document.source, origin, tuple(found))
    if message != "pain.002":
        return read_camt(root, document.source, origin)
    outcomes = list(_rejections(root, origin))
    others = outcomes.count(None)
    passed_over = (counted(others, "other item"),) if others else ()
    return BankFile(document.source, origin, tuple(filter(None, outcomes)), passed_over)


def _returned_payment(root: IsoNode, item: IsoNode, origin: str) -> Returned:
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


def _rejections(root: IsoNode, origin: str) -> Iterator[Returned | None]:
    """Each rejection in a pain.002, and None for each other item.

    An item with no status of its own has its batch's, and a batch its file's.
    """
    found: list[Returned] = []
    for batch in root.all(".//OrgnlPmtInfAndSts") or [root]:
        own_rejections: list[Returned] = []
        status = batch.text("PmtInfSts") or root.text(".//GrpSts")
        items = batch.all(".//TxInfAndSts")
        for item in items:
            own = item.text("TxSts")
            gives_reason = item.first("StsRsnInf//*") and status in ("", "PART")
            is_rejected = (own or status) in _REFUSED or (not own and gives_reason)
            is_success = item.text("StsRsnInf/Rsn/Cd", "StsRsnInf/Rsn/Prtry") == SUCCESS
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


def _unlisted(root: IsoNode, part: IsoNode, listed: list[Returned], origin: str) -> list[Returned]:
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


def _rejection(root: IsoNode, batch: IsoNode, item: IsoNode, origin: str) -> Returned:
    """The rejection of an item, or of the whole batch where `item` is absent."""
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
    # pain.008 asks for direct debits, which are receipts. pain.001 pays money out.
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
