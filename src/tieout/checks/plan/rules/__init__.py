"""From an account and its answers to its standing, findings and corrections."""
