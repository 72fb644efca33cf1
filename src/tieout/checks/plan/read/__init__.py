"""A servicer's tables, account files and bank files, read into records.

`book.Book` is the way in for tables. It runs the steps of `ledger` and `plans`, which settle what
the columns mean, and then `postings`, which says what each ledger row does. `plausibility` tests
the outcome. `settling` has what those steps share. Account files are read in `text`, and banks'
and processors' files in `bank`.
"""
