"""Banks' statements and return files, and processors' exports."""
