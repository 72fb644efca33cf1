"""A whole fourth check: no petty cash claim may be above a ceiling."""

from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from tieout.checks.contract import Check
from tieout.core.cases import Case
from tieout.core.errors import BadValue
from tieout.core.evidence import Evidence
from tieout.core.results import Finding, Result, unreadable
from tieout.core.rulebooks import Rulebook
from tieout.tables import Column, Table, TableSpec

CLAIMS = TableSpec(
    "claims",
    (Column("claim_id", "id"), Column("claimed", "amount"), Column("purpose", "text")),
    required=("claim_id", "claimed"),
)


class PettyRules(Rulebook):
    ceiling: Decimal


@dataclass(frozen=True)
class Claim(Case):
    id: str
    claimed: Decimal
    purpose: str
    row: Evidence
    rules: PettyRules

    @property
    def key(self):
        return f"petty:claim:{self.id}"

    def assess(self, answers):
        excess = self.claimed - self.rules.ceiling
        message = f"The ceiling is {self.rules.ceiling} and the claim is {excess} more."
        over = Finding("over_ceiling", None, "action", message, (self.row,))
        return Result(
            check="petty",
            kind="claim",
            id=self.id,
            key=self.key,
            sources=(self.row.source,),
            headline=self.purpose,
            rulebook=self.rules.stamp,
            fields={"claimed": self.claimed, "purpose": self.purpose},
            evidence={"claimed": (self.row,), "purpose": (self.row,)},
            findings=(over,) if excess > 0 else (),
            at_stake=max(excess, Decimal(0)),
        )


class PettyCash(Check):
    name = "petty"
    rulebook_folder = Path(__file__).parent
    default_rulebook = sample_rulebook = "petty-cash"
    tables = (CLAIMS,)

    def rulebook_model(self, data):
        return PettyRules

    def parse(self, document, context):
        if not isinstance(document, Table):
            return None
        rules = context.rulebook(self.name, PettyRules, sample=False)
        return [_claim(document, record, rules) for record in document.records()]


def _claim(table, record, rules):
    line, cells, fault = record
    try:
        if fault:
            raise BadValue(fault)
        claimed = table.formats.amount(cells["claimed"])
    except BadValue as error:
        return unreadable(error.at(table.place(line)), (table.source,), id=cells["claim_id"])
    return Claim(cells["claim_id"], claimed, cells["purpose"], table.cite(line), rules)


CHECK = PettyCash()
