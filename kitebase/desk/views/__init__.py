"""The pages of tickets, their files and the help articles."""
