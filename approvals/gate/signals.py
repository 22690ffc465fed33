"""The one signal that the gate sends."""

from django.dispatch import Signal

batch_settled = Signal()
"""Sent once with `batch`, inside the transaction that made its last proposal final."""
