"""How much the long tests do. CI sets TEST_SHORT, which cuts them short."""

import os

IS_SHORT = bool(os.environ.get("TEST_SHORT"))


def sized(full, *, short):
    return short if IS_SHORT else full
