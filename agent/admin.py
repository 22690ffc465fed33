"""Runs in Django admin, to read only."""

from django.contrib import admin

from agent.models import Run, Turn
from approvals.admin import ReadOnly


class TurnInline(ReadOnly, admin.StackedInline[Turn, Run]):
    model = Turn


@admin.register(Run)
class RunAdmin(ReadOnly, admin.ModelAdmin[Run]):
    list_display = ["pk", "mandate__subject", "mandate__requester", "status", "model", "steps"]
    list_filter = ["status"]
    list_select_related = ["mandate__requester"]
    search_fields = ["=mandate__subject", "=mandate__requester__username"]
    ordering = ["-pk"]
    inlines = [TurnInline]
