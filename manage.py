#!/usr/bin/env python
"""The `kitebase` command, for a checkout."""

from kitebase.cli import main

if __name__ == "__main__":
    main()
