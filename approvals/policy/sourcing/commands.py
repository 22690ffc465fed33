"""Finds a reply's commands, and holds them to those that were read. It knows no program.

A program is a word that starts a line of code in what was read. A command is held to the programs,
subcommands and flags that were read. Its other arguments are the writer's to fill in.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from approvals.policy.outgoing.text import Span, Text
from approvals.policy.outgoing.words import FUNCTION_WORDS, any_of, set_of

MOST_WORDS = 10
REACH = 300
BLANK = "<>"
PROGRAM = r"[a-z][a-z\d_-]{1,30}+"
RUN = any_of(
    "run, running, ran, execute, executing, type, typing, command, ejecut*, exécut*, lanc*"
)
USE = any_of("with, use, using, via, try, then, and, or, do, enter, is, mit, sie, con, avec, usa")
PREFIX = r"(?:[$>] )?(?:sudo )?"
IN_CODE = re.compile(
    rf"(?m)(?:(?<![\w`])`|^[ \t]{{2,12}}+|^(?=[$>] )|```\w{{0,12}}\n){PREFIX}({PROGRAM}) (?=\S)"
)
AFTER_RUN = re.compile(rf"{RUN}:? [\"']?{PREFIX}({PROGRAM}) (?=\S)")
START = re.compile(rf"(?<![\w./@-])(?!sudo ){PROGRAM}(?= \S)")
LEADS = {
    "code": re.compile(rf"(?:(?<![\w`])`|\n[ \t]*+(?:[$>] )|\n(?: {{2,}}|\t)){PREFIX}$"),
    "line": re.compile(rf"\n{PREFIX}$"),
    "run": re.compile(rf"{RUN}:? [\"']?{PREFIX}$"),
    "use": re.compile(rf"(?:(?:{USE}|:|&&) {PREFIX}|[\"'(]|[^\x00-\x7f] ?|sudo )$"),
}
WORD = re.compile(r"<[^<>\n]{1,60}>[^\s`]*+|\"[^\"\n]{1,200}\"|[^\s`\x80-\U0010ffff]++")
FLAG = re.compile(r"(?<![\w-])(?:--[a-z][a-z\d-]*+|-[a-z]{1,2}\b)")
PLAIN = re.compile(r"[a-z]++(?:-[a-z]++)*+")
IS_BLANK = re.compile(r"[<\[{]|\b(?:your|my|example)|[_-]name\b|^[@A-Z_/-]{3,}$")
GOES_ON = re.compile(r"\(|[A-Z](?:[a-z]|$)")
INFLECTED = re.compile(r"(?:ly|ed|ing|s)$")
PROSE = FUNCTION_WORDS | set_of(
    """afterwards alone anymore anyway both each every first inside instead itself later locally
    next no not once plus rather right since though through under unless whenever within without
    yet ausführen desde depuis puis"""
)


@dataclass
class Node:
    """The words that have been read after those that lead here."""

    after: dict[str, "Node"] = field(default_factory=dict)
    ends: bool = False


@dataclass(frozen=True)
class Command:
    place: Span
    words: tuple[str, ...]
    is_set_apart: bool
    """Its end is marked, so none of its words can be the sentence's."""


class Manual:
    """The commands in what was read. `named` are the words of those who asked."""

    def __init__(self, texts: Sequence[Text], named: set[str], vocabulary: set[str]) -> None:
        self.texts, self.named, self.vocabulary = texts, named, vocabulary
        self.whole = "\n".join(text.cased for text in texts)

    def commands(self, reply: Text) -> Iterator[Command]:
        cased, done = f"\n{reply.cased}", 0
        for start in START.finditer(cased):
            if start.start() < done or start[0] in PROSE:
                continue
            before = cased[max(start.start() - 24, 0) : start.start()].lower()
            lead = next((name for name, each in LEADS.items() if each.search(before)), "")
            words, end = _words(cased, start.start(), in_prose=lead != "code")
            if len(words) > 1 and self._is_a_command(words, lead):
                done = end
                apart = lead == "code" or (lead == "line" and cased[end : end + 1] in "\n")
                yield Command((start.start() - 1, end - 1), words, apart)
        for flag in FLAG.finditer(reply.folded):
            if flag[0].startswith("--"):
                yield Command(flag.span(), (flag[0],), is_set_apart=True)

    def unknown(self, commands: Sequence[Command]) -> list[Command]:
        root = self._tree({command.words[0] for command in commands}) if commands else Node()
        return [command for command in commands if not self._is_known(command, root)]

    def _is_a_command(self, words: tuple[str, ...], lead: str) -> bool:
        program = words[0]
        has_a_flag = any(FLAG.match(word.lower()) for word in words)
        if lead == "code" or (has_a_flag and lead in ("line", "run")):
            return True
        if not (lead or has_a_flag):
            return False
        is_strange = program not in self.vocabulary and not INFLECTED.search(program)
        return program in self._programs or (lead == "run" and len(words) > 2 and is_strange)

    def _is_known(self, command: Command, root: Node) -> bool:
        program, *rest = words = [word.lower() for word in command.words]
        if any(flag[0] not in self._flags for word in words if (flag := FLAG.match(word))):
            return False
        if not rest:
            return True
        nodes = [root.after[program]] if program in root.after else []
        is_filled = False
        for depth, word in enumerate(rest):
            is_plain = bool(PLAIN.fullmatch(word))
            if further := [node.after[word] for node in nodes if word in node.after]:
                nodes = further
            # A blank in the place of the subcommand would vouch for any.
            elif (depth or not is_plain) and any(BLANK in node.after for node in nodes):
                nodes, is_filled = [n.after[BLANK] for n in nodes if BLANK in n.after], True
            elif not nodes:
                return False
            elif not is_plain:
                if (not depth or word[0] in "/~") and not self._is_a_value(word):
                    return False
                is_filled |= not FLAG.match(word)
            elif not (is_filled or self._may_follow(word, nodes, depth, command)):
                return False
        return True

    def _is_a_value(self, word: str) -> bool:
        """For a path, or the word after a program, which may be an option such as /renew."""
        if FLAG.match(word) or IS_BLANK.search(word) or word.startswith('"'):
            return True
        return self.named.issuperset(re.findall(r"[a-z]+", word)) or word in self._values

    def _may_follow(self, word: str, nodes: list[Node], depth: int, command: Command) -> bool:
        """A plain word that was not read at this place: a name, or the sentence going on."""
        is_known, is_inflected = word in self.vocabulary, bool(INFLECTED.search(word))
        if not depth:
            return not command.is_set_apart and is_known and is_inflected
        if self.named.issuperset(word.split("-")) or IS_BLANK.search(word):
            return True
        is_whole = any(node.ends for node in nodes)
        return not command.is_set_apart and is_whole and (is_known or is_inflected)

    def _tree(self, programs: set[str]) -> Node:
        root = Node()
        for start in START.finditer(self.whole):
            if start[0] in programs:
                node = root
                for word in _words(self.whole, start.start(), in_prose=False)[0]:
                    node.ends |= word in PROSE
                    name = BLANK if IS_BLANK.search(word) and word[0] != "-" else word.lower()
                    following = node.after.setdefault(name, Node())
                    # A word in capitals may be a blank, or be meant as it stands.
                    node.after.setdefault(word.lower(), following)
                    node = following
                node.ends = True
        return root

    @cached_property
    def _programs(self) -> set[str]:
        return {*IN_CODE.findall(self.whole), *AFTER_RUN.findall(self.whole.lower())} - PROSE

    @cached_property
    def _flags(self) -> set[str]:
        return set(FLAG.findall(self.whole.lower()))

    @cached_property
    def _values(self) -> set[str]:
        return {word.rstrip(".,;:!?)'\"") for word in WORD.findall(self.whole.lower())}


def _words(cased: str, start: int, *, in_prose: bool) -> tuple[tuple[str, ...], int]:
    """Those of the command that starts there, and its end."""
    words: list[str] = []
    end = start
    for match in WORD.finditer(cased, start, start + REACH):
        word = match[0] if match[0][0] == '"' else match[0].rstrip(".,;:!?)'\"")
        is_over = word in ("", "&&", "|", "#", "-") or cased[end : match.start()].strip(" ")
        if is_over or (in_prose and (word in PROSE or GOES_ON.match(word))):
            break
        words.append(word)
        end = match.start() + len(word)
        if len(words) == MOST_WORDS or word != match[0]:
            break
    return tuple(words), end
