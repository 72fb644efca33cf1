"""What each row of a ledger does to the money. `rows.postings_of` is the way in."""
