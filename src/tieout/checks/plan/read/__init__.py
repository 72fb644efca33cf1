"""A servicer's tables, account files and bank files, read into records.

`book.Book` is the way in for tables. In the order of `stages`, it runs the steps of `ledger` and
`plans`, which settle what the columns mean. Then `postings` says what each ledger row does, and
`plausibility` tests the outcome. `settling` has what those steps share. Account files are read in
`text`, and banks' and processors' files in `bank`.
"""
