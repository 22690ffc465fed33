"""The team and its roles, and each person's own password and tokens."""
