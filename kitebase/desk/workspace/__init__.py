"""The one screen on which tickets are worked: a view's list, a conversation, and its card."""
