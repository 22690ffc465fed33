"""The one signal that the gate sends."""

from django.dispatch import Signal

batch_settled = Signal()
"""Sent once with a `batch` that had to wait, and its `mandate`, as its last call becomes final."""
