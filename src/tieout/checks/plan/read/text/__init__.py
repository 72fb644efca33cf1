"""Accounts that are printed as text files."""
