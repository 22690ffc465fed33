"""How the team teaches the agent: the playbook, lessons, and the gaps that call for them."""
