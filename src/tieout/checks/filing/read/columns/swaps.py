"""Reads a log that gives what the patron handed in and what they got, as "From" and "To" do."""

from collections.abc import Mapping, Sequence
from functools import cache

from tieout.checks.filing.read.columns.tenders import holds_tenders
from tieout.checks.filing.read.spare import Columns
from tieout.checks.filing.read.treatment import UNSURE_HEADING
from tieout.checks.filing.read.vocabulary import tender_within, vocabulary, words_of
from tieout.intake.formats import is_blank
from tieout.tables import Table
from tieout.tables.fields import Field
from tieout.tables.matches import Ground, Offer, Printed

_TYPES = {
    (True, True): "exchange",
    (True, False): "cash_in",
    (False, True): "cash_out",
    (False, False): "not_cash",
}


def supplied_by_swaps(printed: Printed, taken: Mapping[str, Offer]) -> set[str]:
    """The columns that such a log need not have, since its two tenders give them."""
    return {"type"} if "amount" in taken and _sides(printed.fields) else set()


def read_swaps(table: Table, columns: Columns) -> None:
    """Take the two columns for the tenders in and out. With no type, the cash side gives one."""
    sides = None if table.match.parts else _sides(table.grid.fields)
    if not sides:
        return
    roles = {name: offer for name, offer in table.match.taken.items() if offer.position in sides}
    is_mapped = any(offer.ground == Ground.MAP for offer in roles.values())
    is_elsewhere = "tender" in columns and "tender" not in roles
    if (is_mapped or is_elsewhere) and not columns.keys().isdisjoint(("type", "direction")):
        return
    for name in roles:
        del columns[name]
    for name, at in zip(("tender", "tender_out"), sides, strict=True):
        table.recast(at, name, Ground.CODES)
        columns[name] = table.grid.fields[at].cells
    if "type" not in table.positions and "direction" not in table.positions:
        rows = list(map(cache(_swap), columns["tender"], columns.pop("tender_out")))
        columns["type"], columns["tender"] = ([*cells] for cells in zip(*rows, strict=True))
        table.supply("type", columns["type"])


def _swap(given: str, got: str) -> tuple[str, str]:
    """The row's type and tender. A side that is not known makes it a question."""
    stated = [text for text in (given, got) if not is_blank(text)]
    unknown = [text for text in stated if not tender_within(text)]
    is_in, is_out = (tender_within(text) == "cash" for text in (given, got))
    if not (is_in or is_out) and (unknown or not stated[1:]):
        return "", UNSURE_HEADING + f"{given} to {got}"
    return _TYPES[is_in, is_out], UNSURE_HEADING + unknown[0] if unknown else "cash"


def _sides(fields: Sequence[Field]) -> tuple[int, int] | None:
    """The positions of the tenders handed in and handed out; None if the log has no such pair."""
    signs = vocabulary().signs
    found: dict[str, list[int]] = {"handed_in": [], "handed_out": []}
    for at, field in enumerate(fields):
        words = words_of(field.heading) - signs["of_a_tender"]
        for side, own in found.items():
            own += [at] if words and words <= signs[side] and holds_tenders(field) else []
    if any(len(own) != 1 for own in found.values()):
        return None
    [given], [got] = found.values()
    tenders = {tender_within(text) for at in (given, got) for text in set(fields[at].sample)}
    return (given, got) if "cash" in tenders else None
