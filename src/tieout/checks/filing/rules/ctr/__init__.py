"""FinCEN's batch XML for currency transaction reports: reading it, and checking it on its face."""
