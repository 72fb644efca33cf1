"""Finds what a workbook strikes out, by a font or by a rule. python-calamine reads no styles."""
