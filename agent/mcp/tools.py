"""Makes a tool of the gate from each server's tool that the policy classifies."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, ClassVar

import pydantic
from django import forms
from django.conf import settings

from agent.mcp import servers
from agent.mcp.arguments import SchemaArguments, arguments_for
from agent.mcp.cards import card_for
from agent.mcp.definitions import Definition
from agent.mcp.editor import fields_for
from agent.mcp.exchange import Answer, Request
from agent.models import Server, ServerTool
from approvals.gate.policy_summary import restrictions_in_words
from approvals.models import Proposal
from approvals.models.cards import Card
from approvals.plumbing.task_queue import Queue
from approvals.policy import allowlists
from approvals.policy.document import Policy, Restriction, ToolSettings
from approvals.policy.outgoing.invisible import invisible
from approvals.policy.terms import Finding, Risk
from approvals.tools import Arguments, Facts, NoEffect, Outcome, OutOfScope, OutsideTool, suppliers
from approvals.tools.base import InDoubt
from approvals.tools.subjects import subjects

MAX_RESULT = 20_000
# Half of an address, a number or a secret would not be known for one, and so not be masked.
LAST_WORD = re.compile(r"[\d ().+-]{0,40}\S{0,400}\Z")
LONGEST_LAST_WORD = 440


class Defaults(Facts):
    """What the schema says the server uses for the arguments that were left out."""

    model_config = pydantic.ConfigDict(extra="allow")


class McpTool(OutsideTool[SchemaArguments]):
    server: ClassVar[str]
    definition: ClassVar[Definition]
    restrictions: ClassVar[Mapping[str, Restriction]]
    facts_model = Defaults
    max_attempts = 3
    queue = Queue.MCP

    def __init__(self, args: SchemaArguments, proposal: Proposal) -> None:
        super().__init__(args, proposal)
        if self._bound.keys() - dict(args).keys():
            self.args = args.model_copy(update=self._bindings() | dict(args))

    @property
    def values(self) -> dict[str, Any]:
        return dict(self.args)

    @property
    def _bound(self) -> dict[str, str]:
        return {name: each.bind for name, each in self.restrictions.items() if each.bind}

    @property
    def _leaving(self) -> list[str]:
        return [name for name, each in self.restrictions.items() if each.outgoing]

    def _bindings(self) -> dict[str, str]:
        known = subjects().bindings(self.scope) if self._bound else {}
        if withheld := set(self._bound.values()) - known.keys():
            raise OutOfScope(f"This run may not use its {min(withheld)}.")
        return {name: known[bound_to] for name, bound_to in self._bound.items()}

    def check_scope(self) -> None:
        """The allow-lists are here, and not in `check`, so that no one can override them."""
        for name, value in self._bindings().items():
            if self.values[name] != value:
                raise OutOfScope(f"{name} can only be this run's own. Leave it out.")
        for name, restriction in self.restrictions.items():
            given = self.values.get(name)
            if given and (unseen := allowlists.unseen_folder(restriction)):
                raise OutOfScope(f"{name} can't be checked. {unseen}")
            if not allowlists.permits(restriction, given):
                raise OutOfScope(f"{name} must be {allowlists.wanted(restriction)}.")

    def facts(self) -> Facts:
        parts = self.definition.schema.get("properties", {})
        defaults = {
            name: part["default"]
            for name, part in parts.items()
            if name not in self.values and isinstance(part, dict)
            if part.get("default") is not None
        }
        return Defaults.model_validate(defaults | {name: self.values[name] for name in self._bound})

    def gist(self) -> Mapping[str, object]:
        return dict.fromkeys(self.definition.schema.get("properties", {})) | self.values

    def check(self) -> Sequence[Finding]:
        if self.risk is Risk.READ and not self.outgoing:
            return ()
        card = self.card()
        kept = {name: self.values[name] for name in card.lines}
        hidden = next(invisible(json.dumps(kept, ensure_ascii=False)), None)
        found = [replace(hidden, span=None)] if hidden else []
        if card.text:
            found += subjects().check_outgoing(card.text, self.proposal, self.policy)
        return found

    def confidential(self) -> Mapping[str, str]:
        return {} if self.hides_notes else subjects().confidential(self.proposal, self.policy)

    def card(self) -> Card:
        return card_for(self.name, self.values, self._leaving)

    def editor(self) -> Mapping[str, forms.Field]:
        return fields_for(self.arguments.model_json_schema(), self.values, self._leaving)

    def act(self) -> Outcome:
        return Outcome(None, private=False)

    def deliver(self) -> Outcome:
        exchange = servers.talk_to(self.server, Request(self.definition, self.values))
        if answer := exchange.answer:
            outcome = Outcome(_result(answer))
            if not answer.is_error:
                return outcome
            if answer.was_refused or self.risk is Risk.READ:
                raise NoEffect("The server says that it failed.", retry=False, outcome=outcome)
            raise InDoubt("The server says that it failed, but not how far it got.", outcome)
        if exchange.sent and self.risk is not Risk.READ:
            raise OSError(exchange.trouble)
        if exchange.offers is not None and not exchange.sent:
            raise NoEffect("Its server has changed the tool, so it was not called.", retry=False)
        # To wait as long again for a slow server would keep a thread from other calls.
        raise NoEffect(exchange.trouble, retry=not exchange.timed_out)


def _result(answer: Answer) -> dict[str, str]:
    text, key = answer.text, "error" if answer.is_error else "text"
    if len(text) <= MAX_RESULT:
        return {key: text}
    tail = MAX_RESULT - LONGEST_LAST_WORD
    kept = text[:tail] + LAST_WORD.sub("", text[tail:MAX_RESULT])
    return {key: kept, "cut": f"Only the first {len(kept):,} of {len(text):,} characters are here."}


class Supplier:
    """It reads only the database and the policy, so that every process has the same tools."""

    def tools(self, policy: Policy) -> Mapping[str, type[McpTool]]:
        classified = {name: each for name, each in policy.tools.items() if each.risk}
        if not classified:
            return {}
        rows = ServerTool.objects.filter(name__in=classified).select_related("server")
        return {
            row.name: _tool(row.name, pinned, classified[row.name].model_dump_json(), row.shut)
            for row in rows
            if (pinned := row.pinned)
        }

    def candidates(self) -> Mapping[str, type[Arguments]]:
        return {
            row.name: arguments_for(definition.schema)
            for row in ServerTool.objects.all()
            if (definition := row.pinned or row.offered)
        }

    def unheard(self) -> Collection[str]:
        heard = dict(Server.objects.values_list("name", "listed_at"))
        return [name for name in {*heard, *settings.MCP_SERVERS} if not heard.get(name)]


@lru_cache(maxsize=1_024)
def _tool(full_name: str, accepted: Definition, written: str, shut: str) -> type[McpTool]:
    terms = ToolSettings.model_validate_json(written)
    bound = [name for name, each in terms.arguments.items() if each.bind]
    # Were an argument renamed, its restriction would otherwise be left guarding nothing.
    if lost := sorted(terms.arguments.keys() - accepted.schema.get("properties", {}).keys()):
        shut = shut or f"The policy restricts its argument {lost[0]}, and it has no such argument."
    # The model can't guess which folder or host is meant, and each wrong try costs it a step.
    limits = list(restrictions_in_words(terms))

    class ClassifiedTool(McpTool):
        name = full_name
        server = full_name.partition("__")[0]
        definition = accepted
        description = "\n".join([accepted.description or accepted.name, *limits])
        risk = Risk(str(terms.risk))
        arguments = arguments_for(accepted.schema, bound)
        restrictions = terms.arguments
        outgoing = any(each.outgoing for each in terms.arguments.values())
        withdrawn = shut

    return ClassifiedTool


suppliers.append(Supplier())
