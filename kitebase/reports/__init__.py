"""How the desk serves its customers. docs/metrics.md defines each figure."""
