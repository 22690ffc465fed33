"""Borrows the empty PostgreSQL database of the tests of real processes."""

from tests.processes.conftest import empty_database_url

__all__ = ["empty_database_url"]
