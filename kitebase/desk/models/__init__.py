"""The desk's tables."""

from kitebase.desk.models.articles import MAX_ARTICLE, Article
from kitebase.desk.models.customers import Company, Customer, validate_address
from kitebase.desk.models.mail import Mail, Mailbox
from kitebase.desk.models.orders import Order, Refund
from kitebase.desk.models.tickets import (
    KEY,
    MAX_FILE_NAME,
    MAX_MESSAGE,
    MAX_SUBJECT,
    Attachment,
    Message,
    Ticket,
    TicketQuerySet,
    TicketText,
)

__all__ = [
    "KEY",
    "MAX_ARTICLE",
    "MAX_FILE_NAME",
    "MAX_MESSAGE",
    "MAX_SUBJECT",
    "Article",
    "Attachment",
    "Company",
    "Customer",
    "Mail",
    "Mailbox",
    "Message",
    "Order",
    "Refund",
    "Ticket",
    "TicketQuerySet",
    "TicketText",
    "validate_address",
]
