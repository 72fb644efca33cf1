"""The codes under which a FinCEN report gives its subtotals, in dollars."""

from tieout.checks.filing.records import Direction

DETAIL_CODES: dict[Direction, dict[int, str]] = {
    "cash_in": {
        55: "deposits",
        46: "payments",
        23: "cash for a transfer",
        12: "instruments bought",
        14: "exchange",
        49: "prepaid access",
        18: "chips bought",
        21: "cash wagers",
        25: "bills into machines",
        997: "other",
    },
    "cash_out": {
        56: "withdrawals",
        30: "credit advanced",
        32: "cash from a transfer",
        13: "instruments cashed",
        15: "exchange",
        48: "prepaid access",
        28: "chips and tickets redeemed",
        31: "wagers paid",
        33: "travel and comps",
        34: "tournaments and promotions",
        998: "other",
    },
}
