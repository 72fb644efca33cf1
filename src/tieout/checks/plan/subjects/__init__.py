"""The accounts of a run, each with its rows and what the bank says of it."""
