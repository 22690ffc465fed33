"""Makes a condition compare e-mail addresses in any letter case, and all other text as written."""

from collections.abc import Mapping
from typing import Any

from rule_engine import ast


class Lowered(ast.ExpressionBase):  # type: ignore[misc]
    def __init__(self, inner: Any) -> None:
        self.context, self.result_type, self.inner = inner.context, inner.result_type, inner

    def evaluate(self, thing: object) -> object:
        return _lowered(self.inner.evaluate(thing))


def is_address(node: Any) -> bool:
    """Whether it gives an address or a part of one. An address is known by its name."""
    match node:
        case ast.SymbolExpression(name=name):
            return bool(name.rpartition("_")[2] == "email")
        case ast.GetAttributeExpression(object=whole) | Lowered(inner=whole):
            return is_address(whole)
        case ast.GetItemExpression(container=whole) | ast.GetSliceExpression(container=whole):
            return is_address(whole)
        case ast.FunctionCallExpression(function=ast.SymbolExpression(name="split")):
            return any(map(is_address, node.arguments[:1]))
    return False


def ignore_case(node: Any) -> None:
    """If the node compares an address with anything, have it lower both sides first."""
    match node:
        case ast.ComparisonExpression(type="eq" | "ne"):
            node.left, node.right = _alike(node.left, node.right)
        case ast.ContainsExpression():
            node.member, node.container = _alike(node.member, node.container)
        case ast.FunctionCallExpression(
            function=ast.GetAttributeExpression(name="starts_with" | "ends_with") as method
        ):
            method.object, *node.arguments = _alike(method.object, *node.arguments)
        case ast.GetItemExpression() if is_address(node.item):
            node.item, node.container = _alike(node.item, node.container)


def _alike(*sides: Any) -> tuple[Any, ...]:
    return tuple(map(Lowered, sides)) if any(map(is_address, sides)) else sides


def _lowered(value: object) -> object:
    match value:
        case str():
            return value.lower()
        case tuple() | set():
            return type(value)(map(_lowered, value))
        case Mapping():
            return {_lowered(key): item for key, item in value.items()}
    return value
