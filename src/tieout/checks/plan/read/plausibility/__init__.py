"""Questions about a book that has been read whole, and makes little sense as it was read."""
