"""The admin site's name, and API tokens, which an admin can revoke there."""

from django.contrib import admin
from django.http import HttpRequest

from approvals.admin import ReadOnly
from kitebase.models import Token

admin.site.site_header = admin.site.site_title = "Kitebase admin"


@admin.register(Token)
class TokenAdmin(ReadOnly, admin.ModelAdmin[Token]):
    list_display = ["id", "user", "agent", "created_at"]

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.has_perm("kitebase.delete_token")
