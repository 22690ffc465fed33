"""Whether an argument's value is one that the policy allows. Nothing here connects to anything.

A value that two programs might read differently is refused, rather than read as we would.
"""

import os
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from approvals.policy.document import MORE_WORDS, PLAIN_COMMAND, Restriction

HOST = r"[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+"
HTTPS_URL = re.compile(rf"https://({HOST})(?::443)?(?:[/?#][^\s\\]*)?")
ADDRESS = re.compile(rf"[A-Za-z0-9_][A-Za-z0-9_.'+-]*@({HOST})")
# A home folder, an option, a drive or scheme, a variable, a pattern, or an escape.
MORE_THAN_A_PATH = re.compile(r"""^[~\s'"-]|^[^/]*:|\s$|[\\$*?{]|%[0-9A-Fa-f]{2}""")


def permits(restriction: Restriction, value: object) -> bool:
    """Each item of a list must pass. What is left out is the server's choice, and so doesn't."""
    if not restriction.is_a_list:
        return True
    if value is None or value == []:
        return restriction.optional
    # The items of a command would be its words, and no word can be judged alone.
    items = value if isinstance(value, list) and not restriction.commands else [value]
    return all(isinstance(item, str) and _permits(restriction, item) for item in items)


def _permits(restriction: Restriction, text: str) -> bool:
    if restriction.inside:
        return is_inside(text, restriction.inside, restriction.relative_to)
    if restriction.hosts:
        return is_url_on(text, restriction.hosts)
    if restriction.domains:
        return is_address_at(text, restriction.domains)
    return is_command_from(text, restriction.commands or ())


def wanted(restriction: Restriction) -> str:
    """What passes, in words that follow "must be"."""
    if restriction.inside:
        return f"{'a' if restriction.relative_to else 'an absolute'} path in {restriction.inside}"
    if restriction.hosts:
        return f"an https URL on {' or '.join(restriction.hosts)}"
    if restriction.domains:
        return f"a bare e-mail address at {' or '.join(restriction.domains)}"
    listed = ", ".join(f"“{command}”" for command in restriction.commands or ())
    return f"one of these commands, with no shell syntax: {listed}"


def unseen_folder(restriction: Restriction) -> str:
    """Why no path can pass here, if the folder is mistyped or not mounted."""
    # `Path.exists` raises if a folder on the way is closed to us.
    if restriction.inside and not os.path.exists(restriction.inside):  # noqa: PTH110
        return f"The policy names the folder {restriction.inside}, which Kitebase can't see."
    return ""


def is_inside(path: str, folder: str, relative_to: str | None = None) -> bool:
    """Raises OSError if the folder can't be seen from here, since its links can't be either."""
    root = Path(folder).resolve(strict=True)
    whole = Path(relative_to or "", path)
    if not (path and path.isprintable() and whole.is_absolute()) or MORE_THAN_A_PATH.search(path):
        return False
    # The system follows a link before the `..` that comes after it. Some servers drop both.
    return all(_leads_into(root, each) for each in (whole, Path(os.path.normpath(whole))))


def _leads_into(root: Path, path: Path) -> bool:
    try:
        # A file may be yet to be made, but a loop or a closed folder hides where a path leads.
        with suppress(FileNotFoundError):
            path.stat()
        return path.resolve().is_relative_to(root)
    except (OSError, RuntimeError):
        return False


def is_url_on(url: str, hosts: Collection[str]) -> bool:
    match = HTTPS_URL.fullmatch(url)
    return match is not None and url.isprintable() and match[1].lower() in hosts


def is_address_at(address: str, domains: Collection[str]) -> bool:
    match = ADDRESS.fullmatch(address)
    return match is not None and match[1].lower() in domains


def is_command_from(command: str, commands: Collection[str]) -> bool:
    """It must be a listed one word for word, unless that ends in `...`."""
    words = command.split()
    return PLAIN_COMMAND.fullmatch(command) is not None and any(
        words[: len(listed) - 1] == listed[:-1] if listed[-1] == MORE_WORDS else words == listed
        for listed in map(str.split, commands)
    )
