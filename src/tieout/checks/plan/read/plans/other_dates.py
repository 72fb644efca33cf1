"""Finds the dates of a plans table that look like an ending and are none."""

from datetime import date

from tieout.tables import Table
from tieout.tables.matches import Ground
from tieout.tables.words import ALARMS

_ENDS, _OF_NOTICE = ("ended_on", "term_ends"), ("notice", "notified", "request", "requested")
_FEWEST_PLANS = 2


def recast_notice(plans: Table) -> None:
    """Takes a date headed as notice for that, if it stands only on plans that have an end."""
    # A term's end that every plan has is no answer to its notice.
    ends = [plans.grid.fields[at].cells for name, at in plans.positions.items() if name in _ENDS]
    ends = [cells for cells in ends if not all(cells)]
    for left in plans.leftovers:
        field = plans.grid.fields[left.position]
        is_notice = field.holds == "date" and not field.words.isdisjoint(_OF_NOTICE)
        if is_notice and left.doubted and all(any(e[r] for e in ends) for r in left.doubted):
            plans.recast(left.position, "notice_date")


def recast_closing(plans: Table) -> None:
    """Takes a date for the sale's, if every plan has one and none is after its first due date."""
    offer, fields = plans.match.taken.get("ended_on"), plans.grid.fields
    dates = [left.position for left in plans.leftovers if left.doubted]
    if offer and offer.ground != Ground.MAP and fields[offer.position].words.isdisjoint(ALARMS):
        dates.append(offer.position)
    for at in (at for at in dates if fields[at].holds == "date" and len(plans) >= _FEWEST_PLANS):
        rows = zip(plans.printed_days(at), plans.days("first_due"), strict=True)
        if all(own and isinstance(first, date) and own <= first for own, first in rows):
            plans.recast(at, "signed_on")
            return
