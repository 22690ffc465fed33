"""Practice cards, which measure whether reviewers catch a fault in a draft."""
