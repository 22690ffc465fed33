"""How the desk serves its customers. docs/reports.md defines each figure."""
