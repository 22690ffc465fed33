"""The figures that managers read. docs/metrics.md defines each of them."""
