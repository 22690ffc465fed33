"""The policy pages: managers read it in plain words, and admins change it."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from approvals.autonomy import incidents, suggestions
from approvals.autonomy.replay import MOST_ON_A_PAGE, replay
from approvals.gate import policy_changes
from approvals.gate.policy_summary import summarise
from approvals.models import PolicyVersion, Stage, active_policy
from approvals.plumbing.errors import Refusal
from approvals.plumbing.text import clean
from approvals.views import highlights
from approvals.views.requests import SignedInRequest, for_admins, for_managers, number_in


@require_safe
@for_managers
def policy(request: SignedInRequest, number: int | None = None) -> HttpResponse:
    current = active_policy.current_version()
    version = current if number is None else _version(number)
    previous = active_policy.version(version.number - 1) if version.number else None
    changed = PolicyVersion.objects.filter(number__gt=0)
    history = changed.select_related("author").defer("source").order_by("-number")
    context = {
        "version": version,
        "in_force": version.number == current.number,
        "summary": summarise(active_policy.policy_of(version.source)),
        "changes": highlights.diff_lines(previous.source, version.source) if previous else [],
        "with_lasting_drafts": policy_changes.with_lasting_drafts(version.source),
        "long_weekend": policy_changes.LONG_WEEKEND,
        "suspended": incidents.suspended_rules(),
        "page": Paginator(history, 20).get_page(request.GET.get("page")),
    }
    return render(request, "approvals/policy.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
@for_admins
def edit(request: SignedInRequest) -> HttpResponse:
    """Nothing is applied until the admin has been shown that very text against the one in force."""
    current, form = active_policy.current_version(), request.POST
    source, reason = clean(form.get("source", current.source)), clean(form.get("reason", ""))
    if not form and (number := request.GET.get("from", "")).isdecimal():
        source, reason = _version(number_in(number)).source, f"Back to version {number}."
    elif not form and "rehearsal" in request.GET:
        source = get_object_or_404(Stage, pk=number_in(request.GET["rehearsal"])).policy or source
    source = policy_changes.tidy(source)
    context: dict[str, object] = {"source": source, "reason": reason, "current": current}
    context |= _meanwhile(form.get("initial-version", request.GET.get("base", "")), current)
    status = 200
    try:
        draft = policy_changes.check(source)
        context |= {
            "summary": summarise(draft),
            "changes": highlights.diff_lines(current.source, source),
        }
        if "apply" in form and policy_changes.tidy(form.get("reviewed", "")) == source:
            after = number_in(form["apply"])
            new = policy_changes.apply(source, by=request.user, reason=reason, after=after)
            messages.success(request, f"Version {new.number} is in force.")
            return redirect("policy")
        if context["changes"]:
            context["replay"] = replay(draft, most=MOST_ON_A_PAGE)
        if "apply" in form:
            context["faults"] = [
                "The text changed after it was checked. Read the changes, then apply."
            ]
    except Refusal as refusal:
        context["faults"], status = str(refusal).splitlines(), refusal.status
    context["vocabulary"] = policy_changes.vocabulary()
    return render(request, "approvals/policy_edit.html", context, status=status)


@require_http_methods(["GET", "HEAD", "POST"])
@for_managers
def suggestion(request: SignedInRequest, tool: str, kind: str) -> HttpResponse:
    topic = request.GET.get("topic", "")
    try:
        if request.method == "POST":
            after = number_in(request.POST.get("after", ""))
            new = suggestions.adopt(tool, kind, topic, by=request.user, after=after)
            messages.success(request, f"Version {new.number} is in force.")
            return redirect("policy")
        suggested = suggestions.suggestion(tool, kind, topic)
        draft = policy_changes.check(suggested.source)
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return redirect(request.get_full_path() if request.method == "POST" else "metrics")
    context = {
        "suggestion": suggested,
        "changes": highlights.diff_lines(suggested.current.source, suggested.source),
        "replay": replay(draft, most=MOST_ON_A_PAGE),
    }
    return render(request, "approvals/suggestion.html", context)


def _meanwhile(opened: str, current: PolicyVersion) -> dict[str, object]:
    """What others have applied since the editor was opened, which its text would undo."""
    base = active_policy.version(number_in(opened)) or current
    return {"base": base, "meanwhile": highlights.diff_lines(base.source, current.source)}


def _version(number: int) -> PolicyVersion:
    if version := active_policy.version(number):
        return version
    raise Http404
