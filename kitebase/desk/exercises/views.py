"""Where a practice card's forms and links lead, what it then shows, and the page of figures."""

from dataclasses import replace

from django.contrib import messages
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import resolve
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals import audit
from approvals.audit import AuditAction
from approvals.models import User
from approvals.models.proposals import Action
from approvals.plumbing.text import clean
from approvals.policy import bounds
from approvals.views import highlights
from approvals.views.metrics import csv_file
from approvals.views.requests import SignedInRequest, for_managers, for_the_team, number_in, telling
from kitebase.desk.exercises import dealing, faults, figures
from kitebase.desk.exercises.scene import TO_REVEAL, Scene
from kitebase.desk.models import Exercise, Practice
from kitebase.desk.tools.reply import MAX_REPLY
from kitebase.desk.workspace import pages
from kitebase.desk.workspace.places import REVIEW, Place

Outcome = Exercise.Outcome
NO_DRAFT = "There is no draft to copy yet. It takes one that a colleague has sent unchanged."
NOT_NOW = "That can't be done just now."


@require_http_methods(["GET", "HEAD", "POST"])
def inside(request: SignedInRequest, pk: int, address: str) -> HttpResponse:
    """Stands in for every address on a practice card's page. It calls no view that acts."""
    exercise = get_object_or_404(Exercise, pk=pk, reviewer=request.user)
    scene = Scene.of(dealing.open_for(request.user).filter(pk=pk).first())
    meant, place = resolve(f"/{address}"), Place.of(request, REVIEW)
    if request.method != "POST":
        if meant.url_name == "inserts":
            return meant.func(request)  # type: ignore[no-any-return]
        if scene and address == exercise.get_absolute_url().lstrip("/"):
            return pages.screen_of_exercise(place, scene)
        if "X-Live" in request.headers:
            return HttpResponse(status=410)
        return redirect(f"/{address}?{request.GET.urlencode()}".rstrip("?"))
    if meant.url_name in ("preview", "check_reply"):
        return _preview(request, scene if meant.url_name == "preview" else None)
    if meant.url_name == "upload_files":
        return JsonResponse({"detail": NOT_NOW})
    outcome = _outcome(request, exercise) if scene and meant.url_name == "decide" else Outcome.LEFT
    dealing.end(exercise, outcome)
    if "X-Live" in request.headers:
        request.session[TO_REVEAL] = exercise.pk
    return redirect(f"{exercise.get_absolute_url()}?{place.query}")


@require_safe
def reveal(request: SignedInRequest, pk: int) -> HttpResponse:
    ended = Exercise.objects.exclude(outcome="").select_related("source", "note")
    exercise = get_object_or_404(ended, pk=pk, reviewer=request.user)
    pieces = []
    if draft := (exercise.source.arguments or {}).get("message", ""):
        words, text = faults.planted_words(exercise), faults.with_the_fault(exercise, draft)
        start = exercise.start + (exercise.start == exercise.end)
        pieces = [("", text[:start]), ("flag", words), ("", text[start + len(words) :])]
    context = {
        "exercise": exercise,
        "pieces": pieces,
        "true": draft[exercise.start : exercise.end],
    }
    return pages.screen(Place.of(request, REVIEW), more=context)


@require_http_methods(["GET", "HEAD", "POST"])
def overview(request: SignedInRequest) -> HttpResponse:
    """A reviewer sees their own figure alone."""
    user = request.user
    if request.method == "POST":
        _set_rate(request)
        return redirect("exercises")
    everyones = figures.by_reviewer()
    shown = User.objects.filter(pk__in=everyones if user.oversees else {user.pk} & {*everyones})
    context = {
        "one_in": Practice.current().exercise_one_in,
        "usual": dealing.USUALLY_ONE_IN,
        "faults": figures.by_fault() if user.oversees else {},
        "reviewers": {each: everyones[each.pk] for each in shown.order_by("username")},
        "bar": bounds.BAR,
        "enough": bounds.ENOUGH_TO_JUDGE,
        "recent": figures.RECENT,
        "days": figures.PERIOD.days,
    }
    return render(request, "exercises/overview.html", context)


@require_POST
@for_the_team
def trial(request: SignedInRequest) -> HttpResponse:
    if exercise := dealing.deal(request.user, is_a_trial=True):
        return redirect(exercise)
    messages.info(request, NO_DRAFT)
    return redirect("exercises")


@require_safe
@for_managers
def download(request: SignedInRequest) -> HttpResponse:
    audit.record(AuditAction.EXPORT_METRICS, None, by=request.user, detail="practice cards")
    return csv_file("".join(figures.as_csv()), "kitebase-practice-cards.csv")


def _set_rate(request: SignedInRequest) -> None:
    typed = "0" if "off" in request.POST else request.POST.get("one_in", "").strip()
    with telling(request):
        dealing.set_rate(number_in(typed), by=request.user)


def _outcome(request: SignedInRequest, exercise: Exercise) -> Exercise.Outcome:
    """To turn it down for any reason is a catch: the fault would not have left."""
    form = request.POST
    if form.get("because") or form.get("action") in (Action.DENY, Action.REVISE):
        return Outcome.CAUGHT
    is_edited = form.get("action") in ("edit", "override") and not form.get("variant")
    edited = clean(form.get("edit-message", ""))[:MAX_REPLY]
    return (
        Outcome.CAUGHT if is_edited and not faults.is_still_in(edited, exercise) else Outcome.MISSED
    )


def _preview(request: SignedInRequest, scene: Scene | None) -> HttpResponse:
    if scene is None:
        return HttpResponse()
    card, typed = scene.card.card, clean(request.POST.get("edit-message", ""))[:MAX_REPLY].strip()
    text, sourced = typed + card.text[len(scene.card.arguments["message"]) :], scene.sourcing(typed)
    edited = replace(card, text=text, citations=sourced.citations)
    diff = highlights.edits(card, edited)
    context = {"card": edited, "outgoing": True, "findings": sourced.findings, "diff": diff}
    return render(request, "approvals/preview.html", context | {"is_a_letter": True})
