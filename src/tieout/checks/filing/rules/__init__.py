"""Judges a draft against the log, and a day's cash against the threshold."""
