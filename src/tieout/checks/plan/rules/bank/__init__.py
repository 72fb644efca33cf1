"""Ties the bank's and the processors' money to the ledger, in both directions."""
