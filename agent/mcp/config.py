"""Reads the file that names the servers. The settings import this, so it imports no models."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Self

import pydantic
from django.core.exceptions import ImproperlyConfigured
from pydantic import AfterValidator, Field

from approvals.policy.conditions import suggest

SERVER_NAME = re.compile(r"(?=.{1,30}$)[A-Za-z0-9-]+(_[A-Za-z0-9-]+)*")
VARIABLE = re.compile(r"\$\{(\w+)(?::-([^}]*))?\}")
SECRET_NAME = re.compile("auth|cookie|credential|key|pass|secret|token", re.IGNORECASE)
SHORTEST_SECRET = 8
HTTP_TYPES = ("http", "streamable-http", "streamable_http", "streamableHttp")
KEYS = {"command": {"command", "args", "env", "cwd"}, "url": {"url", "headers"}}
SHARED_KEYS = {"type", "timeout", "disabled", "description"}


def _header(value: str) -> str:
    if not (value.isascii() and value.isprintable()):
        raise ValueError("It holds a character that no header can, such as a no-break space")
    return value.strip()


Header = Annotated[str, AfterValidator(_header)]


class Unset(Exception):
    """A variable that the file names has no value in this process."""


class ServerConfig(pydantic.BaseModel):
    """Variables stay as written until a worker connects: no web process needs their values."""

    model_config = pydantic.ConfigDict(frozen=True, strict=True)

    command: str = ""
    args: list[str] = Field([], repr=False)
    env: dict[str, str] = Field({}, repr=False)
    cwd: str = ""
    url: str = Field("", repr=False)
    headers: dict[str, Header] = Field({}, repr=False)
    timeout: float = Field(30, gt=0, le=300)
    disabled: bool = False
    folder: Path
    """The file's own, from which relative paths are read."""

    def expanded(self) -> Self:
        return self.model_copy(update=_expanded(self.model_dump()))

    def secrets(self) -> Iterator[str]:
        """Its credentials, as far as their names give them away."""
        written = [*self.args, self.url, *self.env.values(), *self.headers.values()]
        variables = {name for text in written for name, _ in VARIABLE.findall(text)}
        filled = self.expanded()
        named = [*filled.env.items(), *filled.headers.items()]
        for name, value in [
            *named,
            *((name, os.environ.get(name, "").strip()) for name in variables),
        ]:
            if SECRET_NAME.search(name) and len(value) >= SHORTEST_SECRET:
                yield value.removeprefix("Bearer ")


def read_servers(location: str) -> dict[str, ServerConfig]:
    if not location:
        return {}
    path = Path(location).expanduser().absolute()
    try:
        document = json.loads(path.read_bytes(), object_pairs_hook=_with_no_key_twice)
        entries = document.get("mcpServers") if isinstance(document, dict) else None
        if not isinstance(entries, dict):
            raise ValueError('It must look like {"mcpServers": {"NAME": {"command": "..."}}}.')
        servers = {name: _server(name, entry, path.parent) for name, entry in entries.items()}
    except OSError as error:
        fault = f"It can't be read: {error.strerror}."
    except json.JSONDecodeError as error:
        fault = (
            f"Line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}). "
            "JSON takes straight double quotes, no comments, and no comma after a last item."
        )
    except UnicodeError:
        fault = "Save it as UTF-8."
    except (ValueError, RecursionError) as error:
        fault = str(error)
    else:
        return {name: server for name, server in servers.items() if not server.disabled}
    raise ImproperlyConfigured(f"KITEBASE_MCP_CONFIG, {path}: {fault}")


def _with_no_key_twice(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"The key {key!r} is there twice.")
        found[key] = value
    return found


def _server(name: str, entry: object, folder: Path) -> ServerConfig:
    if not SERVER_NAME.fullmatch(name):
        raise ValueError(f"Rename {name!r}: use up to 30 letters, digits, - and single inner _.")
    if not isinstance(entry, dict):
        raise ValueError(f"Server {name!r}: It must be an object, in braces.")
    if fault := _fault_in(entry):
        raise ValueError(f"Server {name!r}: {fault}")
    try:
        return ServerConfig.model_validate(entry | {"folder": folder})
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        fault = first["msg"].removeprefix("Value error, ")
        unit = " seconds" if place == "timeout" and "than" in first["type"] else ""
        raise ValueError(f"Server {name!r}, {place}: {fault}{unit}.") from None


def _fault_in(entry: Mapping[str, Any]) -> str:
    ways = [way for way in KEYS if entry.get(way)]
    if len(ways) != 1:
        return 'Give it either a "command" or a "url".'
    allowed, types = KEYS[ways[0]] | SHARED_KEYS, HTTP_TYPES if "url" in ways else ("stdio",)
    if unknown := sorted(entry.keys() - allowed):
        return f"With a {ways[0]}, there is no key {unknown[0]!r}. {suggest(unknown[0], allowed)}"
    if entry.get("type", types[0]) not in types:
        return f'With a {ways[0]}, "type" must be "{types[0]}", or be left out.'
    if "url" in ways and not str(entry["url"]).startswith(("https://", "http://", "${")):
        return "Its url must start with https:// or http://."
    if "${" in VARIABLE.sub("", json.dumps(entry)):
        return "Write a variable as ${NAME} or ${NAME:-default}."
    return ""


def _expanded(value: Any) -> Any:
    match value:
        case str():
            return VARIABLE.sub(_value_of, value)
        case list():
            return [_expanded(item) for item in value]
        case dict():
            return {key: _expanded(item) for key, item in value.items()}
    return value


def _value_of(variable: re.Match[str]) -> str:
    value: str | None = os.environ.get(variable[1], "").strip() or variable[2]
    if value is None:
        raise Unset(f"The variable {variable[1]} is not set.")
    return value
