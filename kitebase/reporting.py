"""Masks contacts, card numbers and secrets in logs and error reports."""

import logging
from html import escape

from django.views.debug import ExceptionReporter

from approvals.policy.outgoing.masks import mask


class MaskingFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """This is the whole entry, so a traceback's message is masked too."""
        return mask(super().format(record))


class MaskingReporter(ExceptionReporter):
    """The debug page as text, which leaves out each frame's variables."""

    def get_traceback_html(self) -> str:  # type: ignore[override]
        return f"<pre>{escape(self.get_traceback_text())}</pre>"

    def get_traceback_text(self) -> str:  # type: ignore[override]
        return mask(super().get_traceback_text())
