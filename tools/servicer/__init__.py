"""A servicer's year, simulated from the payers' side. It shares no arithmetic with tieout."""
