"""How much the long tests do. CI sets TEST_SHORT, under which they play fewer rounds."""

import os

IS_SHORT = bool(os.environ.get("TEST_SHORT"))


def sized(full, *, short):
    return short if IS_SHORT else full
