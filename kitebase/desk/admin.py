"""What an admin keeps by hand: companies, customers, orders and help articles."""

from typing import Any, cast

from django.contrib import admin
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest

from approvals.admin.base import ReadOnly, RecordAdmin, story_link
from approvals.models import User
from approvals.plumbing.text import clean
from approvals.views.versions import ModelFormShowingNewerVersion
from kitebase.desk import articles, refunds, search, tickets
from kitebase.desk.erasure.admin import erase_customers
from kitebase.desk.help.forms import ArticleForm
from kitebase.desk.models import Article, Company, Customer, Order, Refund, Ticket


@admin.register(Company)
class CompanyAdmin(admin.ModelAdmin[Company]):
    form = ModelFormShowingNewerVersion
    search_fields = ["name"]
    ordering = ["name"]

    def save_model(self, request: HttpRequest, obj: Company, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for customer in obj.customers.all():
            tickets.customer_changed(customer)


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin[Customer]):
    form = ModelFormShowingNewerVersion
    list_display = ["email", "name", "company"]
    list_select_related = ["company"]
    search_fields = ["email", "name", "company__name"]
    ordering = ["email"]
    autocomplete_fields = ["company"]
    actions = [erase_customers]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """Deleting the row would leave their words everywhere else, so they are erased instead."""
        return False

    def save_model(self, request: HttpRequest, obj: Customer, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        tickets.customer_changed(obj, form.initial.get("email", ""))


@admin.register(Ticket)
class TicketAdmin(RecordAdmin):
    list_display = ["key", "subject", "customer", "status", "assignee", "story"]
    list_select_related = ["customer", "assignee"]
    list_filter = ["status"]
    search_fields = ["subject"]
    search_help_text = "A key, or words of the ticket."
    readonly_fields = ["story"]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Ticket], search_term: str
    ) -> tuple[QuerySet[Ticket], bool]:
        return search.filter_tickets(queryset, clean(search_term)), False

    def story(self, ticket: Ticket) -> str:
        return story_link("ticket", ticket.key)


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin[Article]):
    form = ArticleForm
    list_display = ["title", "public", "updated_at"]
    list_filter = ["public"]
    search_fields = ["title"]

    def save_model(self, request: HttpRequest, obj: Article, form: Any, change: bool) -> None:
        articles.save(obj, by=cast(User, request.user))

    def delete_model(self, request: HttpRequest, obj: Article) -> None:
        articles.delete(obj, by=cast(User, request.user))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Article]) -> None:
        for article in queryset:
            articles.delete(article, by=cast(User, request.user))


class RefundInline(ReadOnly, admin.TabularInline[Refund, Order]):
    model = Refund
    fields = ["created_at", "amount", "status", "proposal"]
    readonly_fields = ["status"]

    def status(self, refund: Refund) -> str:
        return refund.proposal.status


@admin.register(Order)
class OrderAdmin(admin.ModelAdmin[Order]):
    form = ModelFormShowingNewerVersion
    list_display = ["key", "customer", "total", "currency"]
    list_select_related = ["customer"]
    search_fields = ["key", "customer__email"]
    autocomplete_fields = ["customer"]
    inlines = [RefundInline]

    def get_readonly_fields(self, request: HttpRequest, obj: Order | None = None) -> list[str]:
        """Its refunds were counted for this customer, and in this currency."""
        return ["key", "customer", "currency"] if obj and obj.refunds.exists() else []

    def save_model(self, request: HttpRequest, obj: Order, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        refunds.order_changed(obj)
