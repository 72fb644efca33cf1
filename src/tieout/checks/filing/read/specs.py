"""The three tables of the filing check, from tables.toml."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from tieout.checks.filing.read import vocabulary as words
from tieout.checks.filing.read.bills import worth_of_bills
from tieout.checks.filing.read.cards import find_cards
from tieout.checks.filing.read.columns.swaps import supplied_by_swaps
from tieout.checks.filing.read.house import skip_house_lists
from tieout.checks.filing.read.patrons import share_date_order
from tieout.checks.filing.read.report_numbers import own_report_number
from tieout.checks.filing.read.running import only_running_total
from tieout.checks.filing.read.sessions import start_of_session
from tieout.tables import Table, load_specs
from tieout.tables.matches import Offer, Printed

_KNOWN = words.vocabulary()
_SPECS = load_specs(
    Path(__file__).with_name("tables.toml"),
    {
        "type": (_KNOWN.types.meanings, words.heading_type),
        "tender": (_KNOWN.tenders.meanings, words.guess_tender),
        "direction": (_KNOWN.directions.meanings, words.guess_direction),
        "transaction_status": (_KNOWN.statuses.meanings, words.guess_status),
        "report_type": (_KNOWN.forms.meanings, words.guess_form),
        "filing_status": (tuple(_KNOWN.filing_statuses), words.guess_filing_status),
        "response": (tuple(_KNOWN.filing_statuses), words.guess_filing_status),
    },
)


def _settle_logs(tables: Sequence[Table]) -> None:
    skip_house_lists(tables)
    find_cards(tables)


def _proved(printed: Printed, taken: Mapping[str, Offer]) -> dict[str, int]:
    return only_running_total(printed, taken) | start_of_session(printed, taken)


CAGE_LOG = replace(
    _SPECS["cage_log"],
    settles=_settle_logs,
    proves=_proved,
    derives=worth_of_bills,
    supplies=supplied_by_swaps,
)
PATRONS = replace(_SPECS["patrons"], settles=share_date_order)
DRAFTS = replace(_SPECS["drafts"], proves=own_report_number)
