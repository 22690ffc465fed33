"""Encrypts the secrets that the database must give back, with keys that it never holds."""

import base64

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.apps import apps
from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac


class KeyLost(Exception):
    def __str__(self) -> str:
        return (
            "Its secret was encrypted with a key that this process lacks. Give every process that "
            "key in KITEBASE_ENCRYPTION_KEYS, or have an admin enter the secret again."
        )


class CiphertextField(models.TextField[str, str]):
    """It holds what `encrypt` gave, in memory too, so no dump or copy of a row shows a secret."""


def encrypt(secret: str) -> str:
    return _keys().encrypt(secret.encode()).decode()


def decrypt(ciphertext: str) -> str:
    try:
        return _keys().decrypt(ciphertext).decode()
    except InvalidToken:
        raise KeyLost from None


def reencrypt() -> tuple[int, int]:
    """Put every secret under the first key. Gives how many were moved, and how many are lost."""
    moved = lost = 0
    for model in apps.get_models():
        for name in (f.name for f in model._meta.fields if isinstance(f, CiphertextField)):
            rows = model._default_manager.exclude(**{name: ""})
            for old in rows.values_list(name, flat=True):
                try:
                    # A token that has just been renewed must not be put back.
                    moved += rows.filter(**{name: old}).update(**{name: encrypt(decrypt(old))})
                except KeyLost:
                    lost += 1
    return moved, lost


def _keys() -> MultiFernet:
    derived = (
        salted_hmac("kitebase.encryption", "", key, algorithm="sha256").digest()
        for key in settings.ENCRYPTION_KEYS
    )
    return MultiFernet([Fernet(base64.urlsafe_b64encode(key)) for key in derived])
