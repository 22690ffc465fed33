"""Django's `flush`, which the audit log's triggers would otherwise refuse."""

from typing import Any

from django.conf import settings
from django.core.management.commands import flush

from approvals.audit import triggers
from approvals.models import Seal


class Command(flush.Command):
    def handle(self, **options: Any) -> None:
        triggers.drop()
        try:
            super().handle(**options)
        finally:
            triggers.create()
        if not Seal.objects.exists():
            settings.AUDIT_ANCHOR.unlink(missing_ok=True)
