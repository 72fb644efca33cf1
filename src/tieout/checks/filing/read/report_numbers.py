"""Which of a register's columns of numbers names its reports."""

from collections.abc import Mapping

from tieout.tables.matches import Offer, Printed

# E-Filing numbers a submission: a batch of reports shares one, and a draft has none.
_OF_A_SUBMISSION = frozenset(("tracking", "submission", "batch", "transmission", "upload"))
_OF_A_REPORT = frozenset(("ctr", "ctrc", "report", "draft", "filing"))
_OF_THE_HOUSE = frozenset(("control", "internal", "our", "case", "log", "record", "reference"))
_OF_A_NUMBER = frozenset(("id", "reference", "control"))
_OF_SOMETHING_ELSE = _OF_A_SUBMISSION | {
    *("prior", "previous", "original", "amends", "amended", "related", "bsa", "fincen", "count"),
    *("patron", "player", "customer", "account", "card", "employee", "mtl", "transaction", "sar"),
}


def own_report_number(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    """The position of the casino's own number for each report, as `filing_id`, or nothing.

    It replaces a submission's number or a bare id that was taken for it.
    """
    if "filing_id" not in taken:
        return {}
    held = printed.fields[taken["filing_id"].position].words
    used = {offer.position for offer in taken.values()}
    numbers = {
        at: field
        for at, field in enumerate(printed.fields)
        if at not in used and field.holds in ("id", "whole") and all(field.cells)
        if field.words & _OF_A_NUMBER and field.words.isdisjoint(_OF_SOMETHING_ELSE)
    }
    is_sent, is_named = bool(held & _OF_A_SUBMISSION), bool(held & _OF_A_REPORT)
    named = [at for at, field in numbers.items() if field.words & _OF_A_REPORT]
    own = [at for at in named if is_sent or (numbers[at].is_unique and not is_named)]
    if is_sent and not is_named:
        own += (at for at, f in numbers.items() if f.is_unique and f.words & _OF_THE_HOUSE)
    return {"filing_id": own[0]} if own else {}
