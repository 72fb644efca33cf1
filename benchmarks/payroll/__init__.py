"""An invented payroll: it pays people for three years, and prints the papers of their loans.

It imports nothing from tieout, and knows no underwriting rule.
"""
