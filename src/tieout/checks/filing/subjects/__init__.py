"""Who is one person, which cash is theirs, and which report covers it."""
