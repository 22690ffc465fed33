"""The gate's record. It is there to read only."""

from django.contrib import admin
from django.db.models import Q
from django.urls import URLPattern, re_path

from approvals.admin.base import RecordAdmin, story_link
from approvals.admin.search import Searchable, ToolFilter, TopicFilter, VerdictFilter
from approvals.admin.story import story
from approvals.audit import AuditAction
from approvals.models import (
    AuditEvent,
    Decision,
    Incident,
    Mandate,
    PolicyVersion,
    Proposal,
    Stop,
)
from approvals.views.audit_entries import Entry, about_ticket


@admin.register(AuditEvent)
class AuditEventAdmin(Searchable):
    list_display = ["id", "at", "who", "what", "story", "verdict", "rule", "detail"]
    list_select_related = ["actor", "account", "mandate__requester", "proposal"]
    list_filter = [TopicFilter, VerdictFilter, "actor"]
    date_hierarchy = "at"
    search_help_text = "A ticket's key, a username, an id, or an action such as decision.edit."
    people_columns = ("actor", "account")
    readonly_fields = ["story", "sealed"]

    def get_urls(self) -> list[URLPattern]:
        route = r"^story/(?P<kind>ticket|run|proposal|person)/(?P<key>[\w -]{1,64})/$"
        return [
            re_path(route, self.admin_site.admin_view(story), name="story"),
            *super().get_urls(),
        ]

    def meaning(self, word: str) -> Q:
        actions = [action for action in AuditAction if action.startswith(word.lower())]
        return super().meaning(word) | about_ticket(word.upper()) | Q(action__in=actions)

    def who(self, event: AuditEvent) -> str:
        return Entry(event).who

    def what(self, event: AuditEvent) -> str:
        return f"{Entry(event).said} {event.proposal.tool[:60] if event.proposal else ''}"

    def story(self, event: AuditEvent) -> str:
        if event.mandate:
            return story_link(
                "run", event.mandate.pk, f"{event.mandate.subject}, run {event.mandate.pk}"
            )
        return story_link("person", event.account.pk, event.account) if event.account else ""

    def sealed(self, event: AuditEvent) -> str:
        return str(getattr(event, "seal", "Not yet"))


@admin.register(Mandate)
class MandateAdmin(Searchable):
    list_display = ["id", "created_at", "subject", "requester", "agent", "mode", "by_hand", "story"]
    list_select_related = ["requester"]
    list_filter = ["mode", "by_hand"]
    date_hierarchy = "created_at"
    mandate_column, people_columns = "pk", ("requester",)
    readonly_fields = ["story"]

    def story(self, mandate: Mandate) -> str:
        return story_link("run", mandate.pk)


@admin.register(Proposal)
class ProposalAdmin(Searchable):
    list_display = [
        "id",
        "created_at",
        "mandate__subject",
        "tool",
        "verdict",
        "rule",
        "status",
        "story",
    ]
    list_select_related = ["mandate"]
    list_filter = ["status", "verdict", "risk", ToolFilter]
    date_hierarchy = "created_at"
    people_columns = ("mandate__requester",)
    exclude = ["lease"]
    readonly_fields = ["story"]

    def story(self, proposal: Proposal) -> str:
        return story_link("proposal", proposal.pk)


@admin.register(Decision)
class DecisionAdmin(Searchable):
    list_display = ["id", "created_at", "by", "action", "proposal__tool", "read_ms", "story"]
    list_select_related = ["by", "proposal"]
    list_filter = ["action", "batched", "by"]
    date_hierarchy = "created_at"
    mandate_column, people_columns = "proposal__mandate", ("by",)
    readonly_fields = ["story"]

    def story(self, decision: Decision) -> str:
        return story_link("proposal", decision.proposal_id)


@admin.register(Incident)
class IncidentAdmin(RecordAdmin):
    list_display = ["id", "created_at", "by", "rule", "restored_by", "story"]
    list_select_related = ["by", "restored_by"]

    def story(self, incident: Incident) -> str:
        return story_link("proposal", incident.proposal_id)


@admin.register(PolicyVersion)
class PolicyVersionAdmin(RecordAdmin):
    list_display = ["number", "created_at", "author", "reason"]


@admin.register(Stop)
class StopAdmin(RecordAdmin):
    list_display = ["what", "by", "reason", "stopped_at", "lifted_at"]
