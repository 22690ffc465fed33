"""The gate's own tools, by which the agent puts a question, a checkpoint or a plan to a person."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from django import forms
from pydantic import AfterValidator, Field

from approvals.models.cards import Card
from approvals.plumbing.text import clean
from approvals.policy.terms import Risk
from approvals.tools import Arguments, Outcome, Tool, register

Words = Annotated[str, Field(min_length=1, max_length=4_000), AfterValidator(clean)]
Option = Annotated[str, Field(min_length=1, max_length=200), AfterValidator(clean)]

A = TypeVar("A", bound=Arguments)


class Consultation(Tool[A]):
    risk = Risk.CONSULT
    common_reasons = ()

    def check_scope(self) -> None:
        """It reaches only the team."""

    def act(self) -> Outcome:
        """What the person said is their decision, which the model is told as for any card."""
        return Outcome(None, private=False)


class QuestionArguments(Arguments):
    question: Words
    options: list[Option] = Field([], max_length=6, description="Likely answers, to pick from.")


@register
class AskTeammate(Consultation[QuestionArguments]):
    name = "ask_teammate"
    description = (
        "Ask the team a question and wait for the answer, instead of guessing. Also use it to say "
        "that the ticket needs a person. The customer doesn't see it."
    )
    arguments = QuestionArguments
    labels = {"answer": "Answer", "deny": "Decline"}

    def card(self) -> Card:
        return Card(
            "The agent has a question",
            text=self.args.question,
            options=self.args.options,
            consequence="Your answer goes to the agent. It approves nothing.",
        )


class CheckpointArguments(Arguments):
    summary: Words = Field(description="What you have found, and what you mean to do next.")


@register
class Checkpoint(Consultation[CheckpointArguments]):
    name = "checkpoint"
    description = (
        "Show a teammate what you have found and where you mean to go, and wait. They let you go "
        "on, redirect you or stop you. After a redirection, check in again."
    )
    arguments = CheckpointArguments
    labels = {"approve": "Go on", "revise": "Redirect", "deny": "Stop the run"}

    def card(self) -> Card:
        return Card(
            "The agent checks in",
            text=self.args.summary,
            consequence="Letting it go on approves no action: each still gets its own verdict.",
        )


class PlanArguments(Arguments):
    plan: Words = Field(description="The steps that you mean to take, in order.")


@register
class ProposePlan(Consultation[PlanArguments]):
    name = "propose_plan"
    description = (
        "Put your plan to a teammate, and wait. Until they approve or edit it, you can only read. "
        "Approving a plan approves none of its calls."
    )
    arguments = PlanArguments
    labels = {**Tool.labels, "approve": "Approve the plan"}

    def card(self) -> Card:
        return Card(
            "The agent's plan",
            text=self.args.plan,
            consequence="Approving the plan approves no action: each still gets its own verdict.",
        )

    def editor(self) -> Mapping[str, forms.Field]:
        return {"plan": forms.CharField(widget=forms.Textarea)}
