"""A rule's `when`: checked against a tool's names as it is written, and tested on each call."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from enum import StrEnum
from functools import lru_cache
from typing import Any

import regex
import rule_engine
from rule_engine import ast

from approvals.policy import patterns
from approvals.policy.any_case import ignore_case, is_address


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    YES_OR_NO = "true or false"
    OTHER = "other"


@dataclass(frozen=True)
class Name:
    """An argument or fact that a condition may test."""

    kind: Kind
    description: str = ""
    choices: tuple[str, ...] = ()


TYPES = {
    Kind.NUMBER: rule_engine.DataType.FLOAT,
    Kind.TEXT: rule_engine.DataType.STRING,
    Kind.YES_OR_NO: rule_engine.DataType.BOOLEAN,
    Kind.OTHER: rule_engine.DataType.UNDEFINED,
}
# The same call must always get the same verdict.
UNSTEADY = {"now", "today", "random"}
EXAMPLE = "amount <= 5 and currency == 'USD'"

TOKEN = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[<>=!]=|[=!]~~?|[<>]|\w+""")
IN_WORDS = {
    "<=": "is at most",
    "<": "is under",
    ">=": "is at least",
    ">": "is over",
    "==": "is",
    "!=": "is not",
    "=~": "starts with the pattern",
    "=~~": "contains the pattern",
    "!~": "doesn't start with the pattern",
    "!~~": "doesn't contain the pattern",
    "in": "is in",
}


def _pattern(comparison: Any, source: str) -> patterns.Pattern:
    try:
        return patterns.Pattern(source, any_case=is_address(comparison.left))
    except (re.error, regex.error) as error:
        raise rule_engine.errors.RegexSyntaxError(str(error), error=error, value=source) from None


# The library has no setting for this, and it runs a pattern on constant text even as it parses.
ast.FuzzyComparisonExpression._compile_regex = _pattern


def holds(condition: str, values: Mapping[str, object]) -> bool | None:
    """None if it can't be worked out for these values."""
    try:
        answer = _compiled(condition).evaluate(values)
    except Exception:
        return None
    return answer if isinstance(answer, bool) else None


def fault_in(condition: str, names: Mapping[str, Name]) -> str:
    types = {name: TYPES[each.kind] for name, each in names.items()}
    context = rule_engine.Context(type_resolver=rule_engine.type_resolver_from_dict(types))
    try:
        root = rule_engine.Rule(condition, context=context).statement.expression
    except rule_engine.SymbolResolutionError as error:
        return f"There is nothing named {error.symbol_name!r}. {suggest(error.symbol_name, names)}"
    except rule_engine.errors.RegexSyntaxError as error:
        return f"Its pattern can't be used: {error.message}."
    except TimeoutError:
        return f"Its pattern runs past the limit of {patterns.SECONDS} seconds."
    except rule_engine.RuleSyntaxError as error:
        return f"It can't be read: {error.message}. A condition looks like {EXAMPLE}."
    except rule_engine.EngineError as error:
        return f"It can't be worked out: {error.message}. Only text takes quotation marks."
    except (RecursionError, ArithmeticError):
        return "It is nested too deeply, or holds too large a number."
    if root.result_type != rule_engine.DataType.BOOLEAN:
        return f"It must be true or false, like {EXAMPLE}."
    return next(filter(None, (_never_as_meant(node, names) for node in _nodes(root))), "")


def names_in(condition: str) -> set[str]:
    return {node.name for node in _parts(condition) if isinstance(node, ast.SymbolExpression)}


def texts_in(condition: str) -> set[str]:
    return {node.value for node in _parts(condition) if isinstance(node, ast.StringExpression)}


def suggest(word: str, known: Iterable[str]) -> str:
    choices = sorted(known)
    close = get_close_matches(word.lower(), choices, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(choices)}."


def in_words(condition: str) -> str:
    def say(token: re.Match[str]) -> str:
        if token[0][0] in "'\"":
            return f"“{token[0][1:-1]}”"
        word = IN_WORDS.get(token[0])
        return f" {word} " if word else token[0].replace("_", " ")

    return " ".join(TOKEN.sub(say, condition).split()).replace(" not is in ", " is not in ")


@lru_cache(maxsize=1_024)
def _compiled(condition: str) -> Any:
    rule = rule_engine.Rule(condition)
    for node in list(_nodes(rule.statement.expression)):
        ignore_case(node)
    return rule


def _parts(condition: str) -> Iterator[Any]:
    return _nodes(_compiled(condition).statement.expression)


def _nodes(node: Any) -> Iterator[Any]:
    if isinstance(node, tuple | list):
        for item in node:
            yield from _nodes(item)
    elif isinstance(node, ast.ExpressionBase):
        yield node
        slots = {slot for cls in type(node).__mro__ for slot in getattr(cls, "__slots__", ())}
        for attribute in sorted(slots | set(getattr(node, "__dict__", ()))):
            yield from _nodes(getattr(node, attribute, None))


def _never_as_meant(node: Any, names: Mapping[str, Name]) -> str:
    """What the library accepts, but would leave a rule silently doing nothing."""
    if isinstance(node, ast.SymbolExpression) and node.scope and node.name in UNSTEADY:
        return f"${node.name} is not allowed: the same call must always get the same verdict."
    if isinstance(node, ast.ContainsExpression) and isinstance(node.container, ast.ArrayExpression):
        pairs = [(node.member, item) for item in node.container.value]
    elif type(node) is ast.ComparisonExpression:
        pairs = [(node.left, node.right), (node.right, node.left)]
    else:
        return ""
    for symbol, other in pairs:
        name = names.get(symbol.name) if isinstance(symbol, ast.SymbolExpression) else None
        if name is None or name.kind is Kind.OTHER:
            continue
        if other.result_type != TYPES[name.kind] and other.result_type in TYPES.values():
            return f"{symbol.name} is {name.kind}, and is compared with something that is not."
        if (
            name.choices
            and isinstance(other, ast.StringExpression)
            and other.value not in name.choices
        ):
            return f"{symbol.name} is never {other.value!r}. {suggest(other.value, name.choices)}"
    return ""
