"""The steps that settle how a book's tables are read, in the four stages that `Book` runs.

Each step changes its table in place, and later steps see that, so the order matters.
"""

from collections.abc import Sequence
from datetime import date

from tieout.checks.plan.read.bank.items import BankFile
from tieout.checks.plan.read.columns import (
    BOOK_TABLES,
    PLANS,
    RECEIPTS,
    SCHEDULE,
)
from tieout.checks.plan.read.editions import drop_repeated_rows, keep_latest_plans
from tieout.checks.plan.read.index import RowsByPlan
from tieout.checks.plan.read.labels import set_aside_labels
from tieout.checks.plan.read.ledger.date_order import settle_date_order
from tieout.checks.plan.read.ledger.ids import (
    recast_links,
    set_aside_kinds_of_card,
    set_aside_payers_ids,
)
from tieout.checks.plan.read.ledger.other_money import (
    doubt_lost_rows,
    doubt_partial_returns,
    leave_out_other_shares,
    leave_out_suppliers,
    recast_adjustments,
    recast_lone_refunds,
    recast_money_out,
    recast_openings,
    recast_second_types,
)
from tieout.checks.plan.read.ledger.parts import recast_parts
from tieout.checks.plan.read.ledger.restated import set_aside_restated
from tieout.checks.plan.read.ledger.shares import recast_shares, tell_splits_apart
from tieout.checks.plan.read.ledger.statuses import (
    clear_statuses_of_bills,
    recast_banking_day,
    recast_outcomes,
    settle_active,
    settle_authorised,
    spell_out_failures,
)
from tieout.checks.plan.read.ledger.unowned import settle_unowned
from tieout.checks.plan.read.ledger.years import settle_year
from tieout.checks.plan.read.plans.cadences import settle_cadences
from tieout.checks.plan.read.plans.down_payments import recast_day_of_down, recast_first_sum
from tieout.checks.plan.read.plans.first_due import settle_first_due
from tieout.checks.plan.read.plans.inert_columns import set_aside_inert
from tieout.checks.plan.read.plans.instalments import (
    doubt_unpaid_instalment,
    doubt_yearly_instalment,
    recast_instalment,
    recast_lone_amount,
    recast_sum_of_payments,
    recast_system_figures,
)
from tieout.checks.plan.read.plans.other_amounts import recast_beside_plans
from tieout.checks.plan.read.plans.other_dates import recast_closing, recast_notice
from tieout.checks.plan.read.plans.payments import Payments
from tieout.checks.plan.read.plans.prices import recast_by_receipts
from tieout.checks.plan.read.plans.worded_terms import spell_out_terms
from tieout.tables import Table
from tieout.tables.exports import oldest_first


def settle_ledgers(ledgers: Sequence[Table], plans: Sequence[Table], as_at: date | None) -> None:
    """Settles the ledgers' ids, amounts, statuses and dates, which the next stage relies on."""
    for table in ledgers:
        set_aside_payers_ids(table)
        set_aside_kinds_of_card(table)
        recast_shares(table)
        tell_splits_apart(table)
        recast_adjustments(table)
        recast_lone_refunds(table)
        recast_money_out(table)
        recast_second_types(table)
        leave_out_suppliers(table, plans)
        recast_outcomes(table)
        settle_active(table)
        spell_out_failures(table)
        clear_statuses_of_bills(table)
        recast_banking_day(table)
        settle_year(table, plans, as_at)
    settle_unowned(ledgers)
    settle_date_order(plans, ledgers)
    for table in ledgers:
        recast_openings(table, plans)
        settle_authorised(table)


def settle_plans(
    plans: Sequence[Table],
    ledgers: Sequence[Table],
    bank_files: Sequence[BankFile],
    as_at: date | None,
) -> set[str]:
    """Settles the plans' terms. Returns the keys of the plans whose cadence the receipts gave."""
    inferred: set[str] = set()
    payments = Payments(ledgers, bank_files)
    for table in plans:
        spell_out_terms(table, ledgers)
        settle_first_due(table, ledgers)
        inferred |= settle_cadences(table, ledgers)
        recast_sum_of_payments(table, ledgers)
        recast_instalment(table, payments)
        recast_by_receipts(table, payments)
        recast_lone_amount(table, payments)
        doubt_yearly_instalment(table, payments)
        doubt_unpaid_instalment(table, ledgers)
        recast_system_figures(table, ledgers)
        recast_first_sum(table, ledgers)
        recast_beside_plans(table, ledgers)
        recast_closing(table)
        recast_day_of_down(table, ledgers)
        recast_notice(table)
        set_aside_inert(table, ledgers, as_at)
        set_aside_labels(table)
    return inferred


def index_by_plan(tables: Sequence[Table]) -> dict[str, list[RowsByPlan]]:
    """Indexes all but the ledgers, by kind of table, without the rows that later files replace."""
    indexes = {}
    for spec in (spec for spec in BOOK_TABLES if spec != RECEIPTS):
        own = oldest_first([table for table in tables if table.spec == spec], len)
        if spec in (PLANS, SCHEDULE):
            keep_latest_plans(own)
        drop_repeated_rows(own)
        indexes[spec.name] = [RowsByPlan(table) for table in own]
    return indexes


def finish_ledgers(
    ledgers: Sequence[Table], plans: Sequence[Table], indexes: Sequence[RowsByPlan]
) -> None:
    """Settles the rest of the ledgers, now that the plans are settled and have their `indexes`."""
    for table in ledgers:
        leave_out_other_shares(table, plans)
        recast_links(table)
        recast_parts(table, indexes)
        set_aside_restated(table, plans)
        doubt_lost_rows(table)
        doubt_partial_returns(table)
        set_aside_labels(table)
