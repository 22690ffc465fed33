"""The admin's page of servers and their tools. It reads the database, and starts no server."""

from dataclasses import dataclass

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from agent.mcp import catalogue, servers
from agent.mcp.definitions import revealed
from agent.models import Server, ServerTool
from approvals.gate.policy_summary import restrictions_in_words
from approvals.models.active_policy import current_policy
from approvals.policy.allowlists import unseen_folder
from approvals.policy.document import Policy, ToolSettings
from approvals.policy.terms import Risk
from approvals.tools import registered
from approvals.views import highlights
from approvals.views.requests import SignedInRequest, for_admins, telling


@dataclass(frozen=True)
class Row:
    tool: ServerTool
    risk: Risk | None
    restrictions: list[str]
    closed: str
    warnings: list[str]

    @property
    def description(self) -> str:
        definition = self.tool.pinned or self.tool.offered
        return revealed(definition.description) if definition else ""

    @property
    def suggested_risk(self) -> Risk | None:
        hints = self.tool.hints
        if not hints:
            return None
        if hints.get("read_only"):
            return Risk.READ
        return Risk.IRREVERSIBLE if hints.get("destructive", True) else Risk.WRITE

    @property
    def changes(self) -> list[highlights.Piece]:
        old, new = self.tool.pinned, self.tool.offered
        if not (self.risk and new and self.tool.has_changed):
            return []
        lines = highlights.diff_lines(old.as_text() if old else "", new.as_text())
        return lines or [("", "Only its line endings or invisible characters differ.")]


@for_admins
@require_safe
def page(request: SignedInRequest) -> HttpResponse:
    policy = current_policy()
    closed = {name: tool.withdrawn for name, tool in registered(policy).items()}
    listed = [
        (server, _rows(server, policy, closed))
        for server in Server.objects.prefetch_related("tools").order_by("retired", "name")
    ]
    changed = [row for _, rows in listed for row in rows if row.changes]
    return render(request, "mcp/servers.html", {"servers": listed, "changed": changed})


@for_admins
@require_POST
def check(request: SignedInRequest, pk: int) -> HttpResponse:
    servers.ask(get_object_or_404(Server, pk=pk, retired=False))
    return redirect("mcp")


@for_admins
@require_POST
def accept(request: SignedInRequest, pk: int) -> HttpResponse:
    tool = get_object_or_404(ServerTool, pk=pk)
    with telling(request):
        catalogue.accept(tool, by=request.user, digest=request.POST.get("digest", ""))
        messages.success(request, f"The change to {tool} is accepted.")
    return redirect("mcp")


def _rows(server: Server, policy: Policy, closed: dict[str, str]) -> list[Row]:
    rows = []
    for tool in server.tools.all():
        terms = policy.tools.get(tool.name, ToolSettings())
        words = list(restrictions_in_words(terms))
        shut = closed.get(tool.name, tool.shut) if terms.risk else tool.fault
        unseen = {unseen_folder(each) for each in terms.arguments.values()} - {""}
        rows.append(Row(tool, terms.risk, words, shut, sorted(unseen)))
    return sorted(rows, key=lambda row: (row.risk is None, row.tool.name))
