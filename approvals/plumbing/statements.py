"""Queries that the ORM compiles once, for the few that every step or every page makes.

To build and compile a query takes Django several times as long as the database takes to answer it.
This is the one place that leans on the ORM's compiler, which Django doesn't document.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Func, IntegerField, QuerySet, Subquery, Value

P = ParamSpec("P")
Row = TypeVar("Row")

MOST_SHAPES = 1_024


def compiled(build: Callable[P, QuerySet[Any, Row]]) -> Callable[P, list[Row]]:
    """Makes a function that builds a query into one that gives its rows.

    It is built once for each set of keyword arguments, which may shape it. Positional arguments
    are plain values, never None, which it may only hand to a lookup. All else that it reads is
    fixed at that first call, so the time of day must be an argument too.
    """

    @lru_cache(MOST_SHAPES)
    def statement(*fields: Field[Any, Any], **shape: Any) -> _Statement:
        arguments = [_Argument(position, field) for position, field in enumerate(fields)]
        return _Statement(build(*arguments, **shape))  # type: ignore[arg-type]

    @wraps(build)
    def rows(*values: P.args, **shape: P.kwargs) -> list[Row]:
        hashable: dict[str, Any] = shape
        return statement(*map(_field_for, values), **hashable).rows(values)

    return rows


def first(rows: Sequence[Row]) -> Row | None:
    return rows[0] if rows else None


def count_of(rows: QuerySet[Any, Any]) -> Subquery:
    """So that one statement can count several things."""
    counted = Func(template="COUNT(*)", output_field=IntegerField())
    return Subquery(rows.order_by().values(count=counted))


def totals(rows: QuerySet[Any], **aggregates: Any) -> QuerySet[Any, dict[str, Any]]:
    """What `aggregate` gives, as a query of one row."""
    ungrouped: QuerySet[Any, dict[str, Any]] = (
        rows.order_by().values(_=Value(0)).annotate(**aggregates).values(*aggregates)
    )
    ungrouped.query.group_by = None
    return ungrouped


_fields: dict[type, Field[Any, Any]] = {}


def _field_for(value: object) -> Field[Any, Any]:
    if type(value) not in _fields:
        _fields[type(value)] = Value(value).output_field
    return _fields[type(value)]


class _Argument(Expression):
    def __init__(self, position: int, output_field: Field[Any, Any]) -> None:
        super().__init__(output_field)
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]

    def among(self, values: Sequence[object], connection: Any) -> object:
        return self.output_field.get_db_prep_value(values[self.position], connection)


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any]) -> None:
        self._queryset = queryset.all()
        self._compiler = self._queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        self._sql, self._parameters = self._compiler.as_sql()

    def rows(self, values: Sequence[object]) -> list[Any]:
        """Threads share a statement, so each works on copies, with its own connection."""
        compiler: Any = copy(self._compiler)
        compiler.connection = connection = connections[DEFAULT_DB_ALIAS]
        parameters = [
            each.among(values, connection) if isinstance(each, _Argument) else each
            for each in self._parameters
        ]
        compiler.as_sql = lambda: (self._sql, parameters)
        # `copy` would pickle a QuerySet, which runs it.
        queryset: Any = object.__new__(type(self._queryset))
        vars(queryset).update(vars(self._queryset), _query=copy(self._queryset.query))
        queryset.query.get_compiler = lambda *_, **__: compiler
        return list(queryset)
