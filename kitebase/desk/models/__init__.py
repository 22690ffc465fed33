"""The desk's tables."""

from kitebase.desk.models.articles import (
    MAX_ARTICLE,
    Article,
    Embedder,
    Embedding,
    Keyword,
    article_written,
)
from kitebase.desk.models.customers import Company, Customer, in_ascii, spellings, validate_address
from kitebase.desk.models.exercises import Exercise
from kitebase.desk.models.files import MAX_FILE_NAME, Attachment, DraftFile
from kitebase.desk.models.mail import Connection, Mail, Mailbox
from kitebase.desk.models.messages import MAX_MESSAGE, Message
from kitebase.desk.models.notices import AllClear, Notice, NoticeLink
from kitebase.desk.models.orders import Order, Refund
from kitebase.desk.models.rehearsals import Pin, Rehearsal, Take
from kitebase.desk.models.teaching import Gap, Lesson, PlaybookVersion
from kitebase.desk.models.teamwork import WEEKDAYS, Change, Mention, Practice, Seat
from kitebase.desk.models.tickets import (
    FIRST_PREFIX,
    KEY,
    MAX_OLD_ID,
    MAX_SUBJECT,
    MAX_TOPIC,
    Authentication,
    FormerKey,
    Standing,
    Ticket,
    TicketQuerySet,
    TicketText,
    numbers_in,
    ticket_led_to_by,
    ticket_with_key,
)
from kitebase.desk.models.translations import Translation

__all__ = [
    "FIRST_PREFIX",
    "KEY",
    "MAX_ARTICLE",
    "MAX_FILE_NAME",
    "MAX_MESSAGE",
    "MAX_OLD_ID",
    "MAX_SUBJECT",
    "MAX_TOPIC",
    "WEEKDAYS",
    "AllClear",
    "Article",
    "Attachment",
    "Authentication",
    "Change",
    "Company",
    "Connection",
    "Customer",
    "DraftFile",
    "Embedder",
    "Embedding",
    "Exercise",
    "FormerKey",
    "Gap",
    "Keyword",
    "Lesson",
    "Mail",
    "Mailbox",
    "Mention",
    "Message",
    "Notice",
    "NoticeLink",
    "Order",
    "Pin",
    "PlaybookVersion",
    "Practice",
    "Refund",
    "Rehearsal",
    "Seat",
    "Standing",
    "Take",
    "Ticket",
    "TicketQuerySet",
    "TicketText",
    "Translation",
    "article_written",
    "in_ascii",
    "numbers_in",
    "spellings",
    "ticket_led_to_by",
    "ticket_with_key",
    "validate_address",
]
