"""The `<id:...>` path converter."""

from django.urls.converters import IntConverter


class IdConverter(IntConverter):
    """A longer number fits no database's integer, and so names no row."""

    regex = "[0-9]{1,18}"
