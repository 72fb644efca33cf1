"""Sorts papers into loans, people and employers, and lists each borrower as a subject."""
