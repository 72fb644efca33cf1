"""Steps that settle what a ledger's columns mean, before its rows are read."""
