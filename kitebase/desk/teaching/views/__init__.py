"""The pages of the playbook, of lessons and of gaps."""
