"""Steps that settle what a plans table's columns mean, by its arithmetic and its receipts."""
