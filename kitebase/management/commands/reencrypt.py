"""`kitebase reencrypt`."""

from typing import Any

from django.core.management import BaseCommand, CommandError

from approvals import audit
from approvals.audit import AuditAction
from kitebase import encryption


class Command(BaseCommand):
    help = "Puts every stored secret under the first of KITEBASE_ENCRYPTION_KEYS."

    def handle(self, **options: Any) -> None:
        moved, lost = encryption.reencrypt()
        audit.record(AuditAction.SECRETS_REENCRYPTED, None, detail=f"{moved} moved, {lost} lost")
        self.stdout.write(f"Secrets that are now under the first key: {moved}.")
        if lost:
            raise CommandError(
                f"Secrets that no key opens: {lost}. Add their key to KITEBASE_ENCRYPTION_KEYS, "
                "or enter them again under Set-up."
            )
