"""The help articles."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from approvals.plumbing.text import clean
from approvals.views.paging import PAGE_SIZE
from approvals.views.requests import SignedInRequest
from kitebase.desk import search
from kitebase.desk.models import Article


@require_safe
def article_list(request: SignedInRequest) -> HttpResponse:
    query = clean(request.GET.get("q", "")).strip()
    found = search.best_articles(query, PAGE_SIZE) if query else Article.objects.order_by("title")
    page = Paginator(found, PAGE_SIZE).get_page(request.GET.get("page"))
    return render(request, "desk/articles.html", {"page": page, "query": query})


@require_safe
def article_page(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "desk/article.html", {"article": get_object_or_404(Article, pk=pk)})
