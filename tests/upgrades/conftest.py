"""Borrows the empty PostgreSQL database of the tests of real processes."""

from tests.processes.conftest import database_url

__all__ = ["database_url"]
