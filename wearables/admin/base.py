from typing import Any, cast

from django.contrib import admin
from django.http import HttpRequest

from wearables.models import User


def user_of(request: HttpRequest) -> User:
    return cast(User, request.user)


class RoleAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Access follows from the user's role and `get_queryset`, not from Django's permission tables."""

    roles: tuple[str, ...] = ("operator", "coach")
    show_facets = admin.ShowFacets.NEVER

    def has_module_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, User) and request.user.role in self.roles

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """A filter in the address could otherwise spell out a hidden column a letter at a time."""
        return False
