"""What the gate tells the layers above it, in the transaction that makes the change."""

from django.dispatch import Signal

batch_settled = Signal()
"""Sent once with a `batch` that had to wait, and its `mandate`, as its last call becomes final."""

mandate_erased = Signal()
"""Sent with a `mandate` whose words have gone, for whoever holds any of them elsewhere."""
