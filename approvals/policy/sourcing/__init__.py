"""Holds a reply to what its run read: its quotations, and its numbers, links and commands."""
