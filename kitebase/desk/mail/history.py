"""Takes out of a mail the history that its ticket already holds."""

from kitebase.desk.mail import quotes
from kitebase.desk.models import Ticket


def without_history(text: str, ticket: Ticket | None) -> str:
    """It may be empty. A mail that opens a ticket is kept whole."""
    return quotes.new_text(text, is_reply=True) if ticket else text
