"""The team, and the gate's record, in Django admin. The record is there to read only."""

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from approvals.models import AuditEvent, Decision, Mandate, PolicyVersion, Proposal, Stop, User

admin.site.unregister(Group)


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    list_display = ["username", "email", "role", "takes_tickets", "is_active"]
    list_filter = ["role", "is_active"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("At the desk", {"fields": ["role", "takes_tickets", "is_active"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "email", "role", "password1", "password2"]})]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """The record names people, so they are deactivated instead."""
        return False


@admin.register(Mandate)
class MandateAdmin(ReadOnly, admin.ModelAdmin[Mandate]):
    list_display = ["id", "created_at", "subject", "requester", "mode", "by_hand"]
    list_select_related = ["requester"]
    search_fields = ["=subject", "=requester__username"]


class DecisionInline(ReadOnly, admin.StackedInline[Decision, Proposal]):
    model = Decision


class EventInline(ReadOnly, admin.TabularInline[AuditEvent, Proposal]):
    model = AuditEvent
    fields = ["at", "action", "actor", "verdict", "cause", "rule", "policy_version"]
    ordering = ["id"]


@admin.register(Proposal)
class ProposalAdmin(ReadOnly, admin.ModelAdmin[Proposal]):
    list_display = ["id", "created_at", "mandate__subject", "tool", "verdict", "cause", "status"]
    list_filter = ["status", "verdict", "risk"]
    list_select_related = ["mandate"]
    search_fields = ["=mandate__subject", "=tool"]
    exclude = ["lease"]
    inlines = [DecisionInline, EventInline]
    show_full_result_count = False


@admin.register(AuditEvent)
class AuditEventAdmin(ReadOnly, admin.ModelAdmin[AuditEvent]):
    list_display = ["id", "at", "action", "actor", "mandate", "proposal", "verdict", "cause"]
    list_select_related = ["actor", "mandate", "proposal"]
    search_fields = ["^action", "=actor__username", "=mandate__subject"]
    show_full_result_count = False


@admin.register(PolicyVersion)
class PolicyVersionAdmin(ReadOnly, admin.ModelAdmin[PolicyVersion]):
    list_display = ["number", "created_at", "author", "reason"]


@admin.register(Stop)
class StopAdmin(ReadOnly, admin.ModelAdmin[Stop]):
    list_display = ["what", "by", "reason", "stopped_at", "lifted_at"]
