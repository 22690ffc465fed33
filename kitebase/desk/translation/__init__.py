"""Translations for a reviewer: of the customer, of a draft, and of their own words."""
