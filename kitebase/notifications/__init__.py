"""Tells people who are not looking at the desk that it needs them."""
