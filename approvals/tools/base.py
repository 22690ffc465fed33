"""How a tool is declared."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

import pydantic
from django import forms
from django.utils.functional import cached_property
from pydantic.fields import FieldInfo

from approvals.models import Exhibit, Proposal
from approvals.models.active_policy import current_policy
from approvals.models.cards import Card
from approvals.models.services import Service
from approvals.plumbing.leases import MAX_ATTEMPTS
from approvals.plumbing.task_queue import Queue
from approvals.policy.document import Policy
from approvals.policy.terms import Finding, Risk, Role


class Arguments(pydantic.BaseModel):
    """The base of every argument model. Unknown keys are refused."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    @classmethod
    def testable_fields(cls) -> Mapping[str, FieldInfo]:
        """The arguments that a rule may name."""
        return cls.model_fields

    def for_rules(self) -> dict[str, Any]:
        """With any default that its stored form leaves out."""
        left_out = (name for name, each in self.testable_fields().items() if each.exclude_if)
        return {name: getattr(self, name) for name in left_out} | self.model_dump()


class Facts(pydantic.BaseModel):
    """The base of what a tool's rules may test beside its arguments.

    A tool that moves money has a fact named `currency`, which its Decimal values are amounts of.
    """

    model_config = pydantic.ConfigDict(frozen=True)


class RunFacts(Facts):
    """What the rules of every tool may test."""

    requester: str = pydantic.Field(description="The username of whoever asked, or '' for mail.")
    requester_role: Role = pydantic.Field(description="Their role. For mail, reviewer.")
    from_mail: bool = pydantic.Field(description="A customer's mail started the run.")
    outside_agent: str = pydantic.Field("", description="Its name, or '' for the desk's own agent.")


class OutOfScope(Exception):
    """The call reaches outside the run's scope. The message goes to the model."""


class Overtaken(OutOfScope):
    """The run's own subject has left its scope. A call that was waiting is then stale."""


class NoEffect(Exception):
    """A delivery failed, and surely did nothing. Any other error leaves its fate unknown."""

    def __init__(self, message: str, *, retry: bool, outcome: "Outcome | None" = None) -> None:
        """What the other side said goes in `outcome`, which the model is told not to trust."""
        super().__init__(message)
        self.retry, self.outcome = retry, outcome


class InDoubt(Exception):
    """The other side answered, but not whether it acted."""

    def __init__(self, message: str, outcome: "Outcome") -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass(frozen=True)
class Source:
    """Something that a call showed to the model."""

    kind: str
    id: int


@dataclass(frozen=True)
class Outcome:
    result: Any
    """JSON for the model."""

    seen: Mapping[str, str] = field(default_factory=dict)
    """The facts that the result gives, under the keys that `Tool.basis` uses."""

    sources: Sequence[Source] = ()
    private: bool = True
    """Whether the result may hold anything that the run's customer may not see."""

    published: Sequence[str] = ()
    """Public texts in the result. The contacts in them are not masked."""

    awaited_since: datetime | None = None
    """If it answers the customer, since when they have been waiting."""

    exhibit: Exhibit | None = None
    """An unsaved picture or PDF to go with the result, from a tool that `shows_files`."""


NO_KIND = "-"
HANDLE_IT_MYSELF = "I'll handle it myself"
"""Whoever denies a card with this reason takes its subject."""


@dataclass(frozen=True)
class ActionKind:
    """Calls that are alike enough for evidence on some of them to speak for the rest."""

    name: str
    """Evidence is stored under it, so a new condition needs a new name."""

    label: str
    when: str = "true"


@dataclass(frozen=True)
class Sequel:
    """A call may go on to do what another tool does. That needs no grant, but meets its rules."""

    tool: "type[Tool[Any]]"
    chosen_by: Collection[str]
    """The arguments that say what follows, and nothing else."""


A = TypeVar("A", bound=Arguments)


class Tool(ABC, Generic[A]):
    """One declaration of one tool. An instance is one call with valid arguments.

    Every method but `deliver` runs inside the gate's transaction.
    """

    name: ClassVar[str]
    description: ClassVar[str]
    risk: ClassVar[Risk]
    arguments: ClassVar[type[Arguments]]
    facts_model: ClassVar[type[Facts]] = Facts
    outgoing: ClassVar[bool] = False
    """It speaks to the customer, so it waits for the writes that come before it in its turn."""

    clerical: ClassVar[bool] = False
    """It only labels the subject for the team, so it runs unless a rule says otherwise.

    It goes first in its turn, nothing waits for it, and it counts in no figure.
    """

    always_asks: ClassVar[bool] = False
    """It changes what later runs are told, so a manager decides it, whatever the rule or mode.

    It is never approved in a batch, and counts in no figure.
    """

    sequel: ClassVar["Sequel | None"] = None

    is_a_letter: ClassVar[bool] = False
    """Its editor stands under the lines of its card, and its last field is the card's text."""

    common_reasons: ClassVar[Sequence[str]] = (
        "Not what was asked",
        "The facts are wrong",
        HANDLE_IT_MYSELF,
    )
    """Reasons to turn it down, each one click away."""

    mendable_reasons: ClassVar[Collection[str]] = ("The facts are wrong", "The tone is wrong")
    """Those that send the agent's call back for another. The rest deny it."""

    labels: ClassVar[Mapping[str, str]] = {
        "approve": "Approve",
        "revise": "Ask for changes",
        "deny": "Deny",
    }
    """The answers that its card takes, and what their buttons say."""

    kinds: ClassVar[Sequence[ActionKind]] = ()
    """No call may fit two. With none, all of its calls are of one kind."""

    topic_safeguard: ClassVar[str] = ""
    """With one, its evidence is also weighed by its fact `topic`, which the model may have set.

    It names the fact that must then be true, for a rule that tests the topic to let a call run.
    """

    identifiers: ClassVar[Collection[str]] = ()
    """Keys of its result that hold the desk's own ids, which may look like phone numbers."""

    shows_files: ClassVar[bool] = False

    withdrawn: ClassVar[str] = ""
    """Why it is closed to every run, if it is."""

    needs_no_listing: ClassVar[bool] = False
    """While it is offered, runs that mail starts get it whatever the policy lists for them."""

    keeps_to_the_past: ClassVar[bool] = False
    """A read that shows nothing of its subject or customer from after `scope.as_of`."""

    def __init__(self, args: A, proposal: Proposal) -> None:
        self.args = args
        self.proposal = proposal
        self.mandate = proposal.mandate
        self.scope = proposal.mandate.scope

    @classmethod
    def is_offered(cls, policy: Policy) -> bool:
        """Whether a run that starts now on a subject may be given it."""
        return True

    @classmethod
    def why_closed(cls, policy: Policy) -> str:
        """Why it is closed even to the runs that have it, if it is."""
        return cls.withdrawn

    @classmethod
    def reads_in_a_rehearsal(cls, policy: Policy) -> bool:
        is_allowed = cls.keeps_to_the_past or cls.name in policy.rehearsals.reads
        return cls.risk is Risk.READ and is_allowed

    @classmethod
    def action_kinds(cls) -> Sequence[ActionKind]:
        return cls.kinds or [ActionKind("all", cls.name)]

    @classmethod
    def governed_as(cls) -> list[str]:
        """The tools whose rules can bear on its calls."""
        return [cls.name, cls.sequel.tool.name] if cls.sequel else [cls.name]

    @cached_property
    def policy(self) -> Policy:
        return current_policy()

    @property
    def hides_notes(self) -> bool:
        """The policy keeps what is for the team alone from this run."""
        return self.mandate.mode in self.policy.outgoing.hide_notes

    @property
    def approve_label(self) -> str:
        return self.labels.get("approve", "")

    def variants(self) -> Mapping[str, tuple[str, Mapping[str, object]]]:
        """Edits that are one key away, by a stable name: a label, and the arguments to change."""
        return {}

    @property
    def reasons_to_revise(self) -> list[str]:
        if self.mandate.by_hand or "revise" not in self.labels:
            return []
        return [reason for reason in self.common_reasons if reason in self.mendable_reasons]

    @abstractmethod
    def check_scope(self) -> None:
        """Raise `OutOfScope` unless the call stays inside `self.scope`."""

    def basis(self) -> Mapping[str, str]:
        """The facts that the call rests on, as they stand now."""
        return {}

    def describe_change(self, fact: str, was: str, now: str) -> str:
        """A sentence on a fact of the basis, for a person and for the model."""
        return f"{fact} changed from {was} to {now}."

    def facts(self) -> Facts:
        """An instance of `facts_model`."""
        return self.facts_model()

    def gist(self) -> Mapping[str, object]:
        """The arguments that make two calls the same call."""
        return dict(self.args)

    def sequel_arguments(self) -> Mapping[str, object] | None:
        """For the tool of its `sequel`, if this call goes on to that."""
        return None

    def check(self) -> Sequence[Finding]:
        return ()

    def confidential(self) -> Mapping[str, str]:
        """What a second opinion may compare an outgoing text with, by the name of its source."""
        return {}

    @abstractmethod
    def card(self) -> Card: ...

    def editor(self) -> Mapping[str, forms.Field]:
        """A form field for each argument that a reviewer may change."""
        return {}

    @abstractmethod
    def act(self) -> Outcome:
        """Read or change the database. This commits with the proposal's status."""


class OutsideTool(Tool[A]):
    """A tool whose effect leaves the database. `act` records the intent, then this delivers it."""

    idempotent: ClassVar[bool] = False
    """The other side acts once per `key`, so a delivery of unknown fate can be made again."""

    max_attempts: ClassVar[int] = MAX_ATTEMPTS
    queue: ClassVar[Queue] = Queue.EFFECTS
    service: ClassVar[Service | None] = None
    """With one, a delivery waits out its outages, and `max_attempts` doesn't count."""

    @property
    def key(self) -> str:
        """The same for each attempt at this call, and for no other call."""
        return self.proposal.digest[:32]

    @abstractmethod
    def deliver(self) -> Outcome | None:
        """Make the effect, outside any transaction. Raise `NoEffect` if it surely failed.

        The result of an `Outcome` takes the place of the one that `act` gave.
        """

    def delivered(self) -> None:
        """What follows in the database, once the effect is known to have happened."""
