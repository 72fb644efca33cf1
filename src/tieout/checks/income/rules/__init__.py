"""What a rulebook makes of a stub, and of a borrower over all their papers."""
