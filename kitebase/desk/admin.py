"""What an admin keeps by hand: companies, customers and help articles."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest

from kitebase.desk import tickets
from kitebase.desk.models import Article, Company, Customer


@admin.register(Company)
class CompanyAdmin(admin.ModelAdmin[Company]):
    search_fields = ["name"]
    ordering = ["name"]

    def save_model(self, request: HttpRequest, obj: Company, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        for customer in obj.customers.all():
            tickets.customer_changed(customer)


@admin.register(Customer)
class CustomerAdmin(admin.ModelAdmin[Customer]):
    list_display = ["email", "name", "company"]
    list_select_related = ["company"]
    search_fields = ["email", "name", "company__name"]
    autocomplete_fields = ["company"]

    def save_model(self, request: HttpRequest, obj: Customer, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        tickets.customer_changed(obj)


@admin.register(Article)
class ArticleAdmin(admin.ModelAdmin[Article]):
    list_display = ["title", "public", "updated_at"]
    list_filter = ["public"]
    search_fields = ["title"]
