"""Brings in what a team already has: its help articles and its old tickets."""
