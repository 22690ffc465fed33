"""Prints Kitebase's public names, one a line, each after its kind.

It runs in the `kitebase shell` of whichever version is asked, so it imports nothing from the tests.
A line of the form "X requires Y" names something that X can't be used without.
"""

import argparse
import dis
import inspect
import itertools
import json
import os
import re
import runpy
from enum import Enum
from unittest import mock

from celery import current_app
from django.apps import apps
from django.contrib.admindocs.views import simplify_regex
from django.core.management import BaseCommand, get_commands, load_command_class
from django.test import RequestFactory
from django.urls import URLResolver, get_resolver, resolve

from kitebase import asgi, toolkit

PACKAGES = ("agent", "approvals", "kitebase")
# Libraries' commands that the docs send operators to. Their flags are not ours to keep.
BORROWED = ("axes_reset", "changepassword", "check", "clearsessions", "createsuperuser", "migrate")
SYSTEM_VARIABLES = {"HOME", "XDG_DATA_HOME"}
OPENAPI = "/api/v1/openapi.json"


def is_ours(module):
    return module.partition(".")[0] in PACKAGES


def toolkit_names():
    for name in toolkit.__all__:
        thing = getattr(toolkit, name)
        yield name
        if not inspect.isclass(thing):
            yield from _arguments(name, thing)
            continue
        if issubclass(thing, Enum):
            yield from (f"{name}.{member.name} = {member.value}" for member in thing)
        elif is_ours(getattr(thing.__init__, "__module__", "")):
            yield from _arguments(name, thing)
        yield from (f"{name} requires {each}" for each in getattr(thing, "__abstractmethods__", ()))
        for member in _members(thing):
            yield f"{name}.{member}"
            method = getattr(thing, member, None)
            if inspect.isfunction(method) or inspect.ismethod(method):
                yield from _arguments(f"{name}.{member}", method)


def _members(cls):
    """What our own classes declare, or set on an instance as it is made."""
    found = set()
    for base in (base for base in cls.__mro__ if is_ours(base.__module__)):
        found.update(vars(base), inspect.get_annotations(base))
        if inspect.isfunction(init := vars(base).get("__init__")):
            steps = dis.get_instructions(init)
            found.update(step.argval for step in steps if step.opname == "STORE_ATTR")
    return {name for name in found if not name.startswith("_")}


def _arguments(name, function):
    parameters = inspect.signature(function).parameters.values()
    for place, each in enumerate((each for each in parameters if each.name != "self"), 1):
        yield f"{name}({each.name})"
        if each.kind is not each.KEYWORD_ONLY:
            yield f"{name}({each.name}) in place {place}"
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            yield f"{name} requires {each.name}"


def commands():
    common = set(_options("", BaseCommand().create_parser("kitebase", "")))
    for name, app in get_commands().items():
        if is_ours(app) or name in BORROWED:
            yield name
        if is_ours(app):
            parser = load_command_class(app, name).create_parser("kitebase", name)
            yield from set(_options(name, parser)) - {name + option for option in common}


def _options(command, parser):
    """A positional goes by its place, since no one types its name."""
    positionals = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                yield f"{command} {name}"
                yield from _options(f"{command} {name}", subparser)
        elif not isinstance(action, argparse._HelpAction):
            for name in action.option_strings or [f"<{positionals.index(action) + 1}>"]:
                yield f"{command} {name}"
                yield from (f"{command} {name} = {choice}" for choice in action.choices or ())
                if action.required:
                    yield f"{command} requires {name}"


def variables():
    """Those that the settings read as they load."""
    environ = type(os.environ)
    with mock.patch.object(
        environ, "__getitem__", autospec=True, side_effect=environ.__getitem__
    ) as read:
        runpy.run_module("kitebase.settings")
    return {call.args[1] for call in read.call_args_list} - SYSTEM_VARIABLES


def routes():
    view = resolve(OPENAPI)
    document = json.loads(view.func(RequestFactory().get(OPENAPI), **view.kwargs).content)
    shapes = document["components"]["schemas"]
    for template, operations in document["paths"].items():
        for method, operation in operations.items():
            for path in _paths(template, operation):
                yield from _operation(f"{method.upper()} {path}", operation, shapes)


def _paths(template, operation):
    """A part that is one of a few words is spelt out, and any other is a star."""
    parts = [each for each in operation["parameters"] if each["in"] == "path"]
    for words in itertools.product(*(part["schema"].get("enum", "*") for part in parts)):
        yield template.format_map(
            {part["name"]: word for part, word in zip(parts, words, strict=True)}
        )


def _operation(route, operation, shapes):
    yield route
    for each in operation["parameters"]:
        if each["in"] != "path":
            name = f"{route} {each['in']} {each['name']}"
            yield from (name, *_keys(name, each["schema"], shapes))
            if each["required"]:
                yield f"{route} requires {each['name']}"
    bodies = {"request": operation.get("requestBody", {}), **operation["responses"]}
    for part, body in bodies.items():
        for content in body.get("content", {}).values():
            name = f"{route} {part} body"
            yield from (name, *_keys(name, content["schema"], shapes, sent=part == "request"))


def _keys(name, schema, shapes, *, sent=False):
    """Every key at every depth, and the values of each closed set."""
    if "$ref" in schema:
        schema = shapes[schema["$ref"].rpartition("/")[2]]
    yield from (f"{name} = {value}" for value in schema.get("enum", ()))
    for key, inner in schema.get("properties", {}).items():
        yield f"{name}.{key}"
        if sent and key in schema.get("required", ()):
            yield f"{name} requires {key}"
        yield from _keys(f"{name}.{key}", inner, shapes, sent=sent)
    for inner in (*schema.get("anyOf", ()), *schema.get("allOf", ())):
        yield from _keys(name, inner, shapes, sent=sent)
    for keyword, mark in {"items": "[]", "additionalProperties": ".*"}.items():
        if isinstance(inner := schema.get(keyword), dict):
            yield from _keys(name + mark, inner, shapes, sent=sent)


def pages():
    labels = {app.label for app in apps.get_app_configs() if is_ours(app.name)}
    for address in _addresses("/", get_resolver()):
        section, _, rest = address[1:].partition("/")
        is_djangos = section == "admin" and rest and rest.partition("/")[0] not in labels
        if section != "api" and not is_djangos:
            yield re.sub(r"<.*?>", "*", simplify_regex(address))


def _addresses(prefix, resolver):
    for each in resolver.url_patterns:
        address = f"{prefix}{each.pattern}"
        yield from _addresses(address, each) if isinstance(each, URLResolver) else [address]


def sockets():
    return asgi.SOCKETS


def tasks():
    current_app.loader.import_default_modules()
    return (name for name, task in current_app.tasks.items() if is_ours(task.__module__))


KINDS = {
    "toolkit": toolkit_names,
    "command": commands,
    "variable": variables,
    "api": routes,
    "page": pages,
    "socket": sockets,
    "task": tasks,
}

if __name__ == "__main__":
    for kind, names in KINDS.items():
        for name in sorted(set(names())):
            print(kind, name)
