"""For forks to inherit: the policy's modules, which know no Django, and the parser of its rules."""

import pkgutil
from importlib import import_module

import rule_engine

from approvals import policy

for module in pkgutil.walk_packages(policy.__path__, f"{policy.__name__}."):
    import_module(module.name)
rule_engine.Rule("true")
