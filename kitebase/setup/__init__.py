"""Shows an admin what works, and what is still to do."""
