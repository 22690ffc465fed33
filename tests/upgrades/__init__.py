"""Desks stored by earlier versions, which this one must still open."""
