"""The help articles: reading, writing and exporting them, and finding one for a reply."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from approvals.plumbing.text import clean
from approvals.views.paging import PAGE_SIZE
from approvals.views.requests import SignedInRequest, for_managers
from kitebase.desk import articles
from kitebase.desk.help import export
from kitebase.desk.help.finding import find
from kitebase.desk.help.forms import ArticleForm, NewArticleForm
from kitebase.desk.help.inserts import inserts
from kitebase.desk.help.questions import MAX_QUERY
from kitebase.desk.markdown import as_html
from kitebase.desk.models import MAX_ARTICLE, Article
from kitebase.desk.views.files import download

MOST_FOUND = 20
WAS_DELETED = "Someone deleted this article while you were editing. Save again to make it anew."


@require_safe
def article_list(request: SignedInRequest) -> HttpResponse:
    if query := _query(request):
        context = {"query": query, "found": find(query, limit=MOST_FOUND)}
        return render(request, "desk/articles.html", context)
    page = Paginator(Article.objects.order_by("title", "pk"), PAGE_SIZE)
    return render(request, "desk/articles.html", {"page": page.get_page(request.GET.get("page"))})


@require_safe
def article_page(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "desk/article.html", {"article": get_object_or_404(Article, pk=pk)})


@require_http_methods(["GET", "HEAD", "POST"])
@for_managers
def new_article(request: SignedInRequest) -> HttpResponse:
    form = NewArticleForm(request.POST if request.method == "POST" else None)
    return _saved(request, form) if form.is_valid() else _editor(request, form)


@require_http_methods(["GET", "HEAD", "POST"])
@for_managers
def edit_article(request: SignedInRequest, pk: int) -> HttpResponse:
    if request.method != "POST":
        return _editor(request, ArticleForm(instance=get_object_or_404(Article, pk=pk)))
    with transaction.atomic():
        article = Article.objects.select_for_update().filter(pk=pk).first()
        form = (ArticleForm if article else NewArticleForm)(request.POST, instance=article)
        if article is None:
            form.add_error(None, WAS_DELETED)
        if form.is_valid():
            return _saved(request, form)
    return _editor(request, form)


@require_POST
@for_managers
def preview(request: SignedInRequest) -> HttpResponse:
    return HttpResponse(as_html(clean(request.POST.get("body", ""))[:MAX_ARTICLE]))


@require_POST
@for_managers
def delete_article(request: SignedInRequest, pk: int) -> HttpResponse:
    with transaction.atomic():
        if article := Article.objects.select_for_update().filter(pk=pk).first():
            articles.delete(article, by=request.user)
    messages.success(request, f"“{article}” is deleted." if article else "It was already deleted.")
    return redirect("articles")


@require_safe
@for_managers
def export_articles(request: SignedInRequest) -> HttpResponse:
    return download("articles.zip", export.zipped())


@require_safe
def for_a_reply(request: SignedInRequest) -> HttpResponse:
    # Without the request, or each keystroke would count the frame's figures too.
    found = {"inserts": inserts(_query(request))}
    return HttpResponse(render_to_string("desk/inserts.html", found))


def _query(request: SignedInRequest) -> str:
    return clean(request.GET.get("q", "")).strip()[:MAX_QUERY]


def _saved(request: SignedInRequest, form: NewArticleForm) -> HttpResponse:
    articles.save(form.instance, by=request.user)
    messages.success(request, "Saved.")
    return redirect(form.instance)


def _editor(request: SignedInRequest, form: NewArticleForm) -> HttpResponse:
    context = {"form": form, "article": form.instance, "text": form["body"].value() or ""}
    return render(request, "desk/article_form.html", context, status=400 if form.errors else 200)
