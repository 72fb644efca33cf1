"""Logs, patron lists, registers of reports and FinCEN's files, as records."""
