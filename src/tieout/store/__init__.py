"""The desk's database. Functions here take an open connection; their callers own transactions."""
