"""The team's accounts."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group
from django.http import HttpRequest

from approvals.admin.base import story_link
from approvals.models import User
from approvals.views.versions import ShowsNewerVersion

admin.site.unregister(Group)


class UserForm(ShowsNewerVersion, UserChangeForm[User]):
    pass


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User]):
    form = UserForm
    list_display = ["username", "email", "role", "takes_tickets", "is_active", "story"]
    list_filter = ["role", "is_active"]
    readonly_fields = ["story"]
    fieldsets = [
        (None, {"fields": ["username", "password", "first_name", "last_name", "email"]}),
        ("At the desk", {"fields": ["role", "takes_tickets", "is_active", "story"]}),
    ]
    add_fieldsets = [(None, {"fields": ["username", "email", "role", "password1", "password2"]})]

    def get_object(self, request: HttpRequest, *args: Any, **kwargs: Any) -> User | None:
        user = super().get_object(request, *args, **kwargs)
        if user and isinstance(request.user, User):
            user.changed_by = request.user
        return user

    def story(self, user: User) -> str:
        return story_link("person", user.pk, f"What {user} did")

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        """The record names people, so they are deactivated instead."""
        return False
