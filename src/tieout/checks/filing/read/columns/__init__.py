"""A log's columns by name, completed from what its title, headings and spare columns say."""

from tieout.checks.filing.read.columns import (
    dates,
    directions,
    exchange,
    people,
    remarks,
    scope,
    swaps,
    tenders,
    types,
    voids,
)
from tieout.checks.filing.read.spare import Columns
from tieout.tables import Table

# Each step sees what those before it made of the columns.
_STEPS = (
    swaps.read_swaps,
    exchange.count_in_dollars,
    dates.date_by_payout,
    dates.pad_times,
    people.repeat_dittos,
    scope.doubt_lost_rows,
    scope.doubt_several_properties,
    directions.direct_by_title,
    types.find_slot_jackpots,
    scope.pass_papers_and_games,
    scope.pass_outcomes,
    scope.pass_stations,
    types.join_types_of_sides,
    types.type_by_heading,
    types.spell_out_types,
    types.read_tellers_verbs,
    types.place_jackpots,
    people.sort_descriptions,
    types.read_purposes,
    people.find_looks,
    people.drop_clerks,
    people.find_agents,
    tenders.find_cash_in_amount,
    tenders.find_tender_column,
    tenders.join_tenders_of_sides,
    tenders.tender_by_heading,
    tenders.mark_handed_in,
    tenders.doubt_numbered_checks,
    tenders.doubt_remote_bets,
    tenders.tender_by_direction,
    scope.pass_prospects,
    directions.direct_by_verbs,
    directions.direct_by_type,
    directions.direct_by_sign,
    voids.find_links,
    voids.read_reversal_flags,
    remarks.read_remarks,
    remarks.doubt_mentioned_tenders,
    voids.find_voided_amounts,
    voids.void_by_title,
)


def columns_of(table: Table) -> Columns:
    """The log's columns by name, after every step. A column that it lacks is absent.

    A tender of "?" is one that the row's heading does not give.
    """
    columns = {name: table.texts(name) for name in table.spec.by_name if table.has(name)}
    columns["amount"] = table.texts("amount")
    for complete in _STEPS:
        complete(table, columns)
    return columns
