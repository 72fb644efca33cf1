"""Which of a register's columns of numbers names its reports."""

from collections.abc import Mapping

from tieout.tables.matches import Offer, Printed

# E-Filing numbers a submission: a batch of reports shares one, and a draft has none.
_OF_A_SUBMISSION = frozenset(("tracking", "submission", "batch", "transmission", "upload"))
_OF_A_REPORT = frozenset(("ctr", "ctrc", "report", "draft"))
_OF_THE_HOUSE = frozenset(("control", "internal", "our", "case", "log", "record", "reference"))
_OF_SOMETHING_ELSE = _OF_A_SUBMISSION | {
    *("prior", "previous", "original", "amends", "amended", "related", "bsa", "fincen", "count"),
    *("patron", "player", "customer", "account", "card", "employee", "mtl", "transaction"),
}


def own_report_number(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The casino's number for each report, where a submission's was taken for it."""
    held = printed.fields[taken["filing_id"].position].words if "filing_id" in taken else None
    if not held or held.isdisjoint(_OF_A_SUBMISSION):
        return {}
    used = {offer.position for offer in taken.values()}
    numbers = {
        at: field
        for at, field in enumerate(printed.fields)
        if at not in used and field.holds in ("id", "whole") and all(field.cells)
        if field.words.isdisjoint(_OF_SOMETHING_ELSE) and (field.is_unique or "id" in field.words)
    }
    own = [at for at, field in numbers.items() if field.words & _OF_A_REPORT]
    if held.isdisjoint(_OF_A_REPORT):
        own += (at for at, f in numbers.items() if f.is_unique and f.words & _OF_THE_HOUSE)
    return {"filing_id": own[0]} if own else {}
