"""The action on customers in Django admin, with its preview."""

from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render

from approvals.plumbing.errors import Refusal
from kitebase.desk.erasure.holdings import holdings
from kitebase.desk.erasure.removal import erase
from kitebase.desk.models import Customer

MOST_AT_ONCE = 20


@admin.action(description="Erase the selected customers…", permissions=["change"])
def erase_customers(
    modeladmin: admin.ModelAdmin[Any], request: Any, customers: QuerySet[Customer]
) -> HttpResponse | None:
    try:
        held = [holdings(customer.email) for customer in customers[: MOST_AT_ONCE + 1]]
    except Refusal as refusal:
        messages.error(request, str(refusal))
        return None
    if len(held) > MOST_AT_ONCE:
        messages.error(request, f"Erase at most {MOST_AT_ONCE} customers at once.")
        return None
    if "confirmed" not in request.POST:
        context = {"title": "Erase for good?", "held": held}
        return render(request, "admin/erase.html", admin.site.each_context(request) | context)
    for done, each in enumerate(held):
        try:
            erase(each.email, by=request.user)
        except Refusal as refusal:
            messages.error(request, f"{refusal} Erased before that: {done}.")
            return None
    messages.success(request, f"Customers erased: {len(held)}.")
    return None
