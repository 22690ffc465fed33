"""Customers, and the companies that they belong to."""

from contextlib import suppress
from typing import Any

import idna
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import models
from django.db.models.functions import Lower


def validate_address(address: str) -> None:
    validate_email(address)
    # A mail library would decode =?...?= into an address that no one had seen.
    if "=?" in address:
        raise ValidationError("An address can't hold an encoded word.")


def in_ascii(address: str) -> str:
    """As mail servers spell it, which is how two addresses are compared."""
    name, _, domain = address.lower().rpartition("@")
    if not domain.isascii():
        with suppress(UnicodeError):
            return f"{name}@{idna.encode(domain, uts46=True).decode()}"
    return address.lower()


def spellings(address: str) -> set[str]:
    """An international domain has two."""
    found = {address.lower(), plain := in_ascii(address)}
    name, _, domain = plain.rpartition("@")
    if "xn--" in domain:
        with suppress(UnicodeError):
            found.add(f"{name}@{idna.decode(domain)}")
    return found


class CustomerQuerySet(models.QuerySet["Customer"]):
    def with_address(self, address: str) -> "CustomerQuerySet":
        return self.filter(email__in=spellings(address)).order_by("pk")


class Company(models.Model):
    """Addresses that an admin has put together. A run may read the tickets of all of them."""

    name = models.CharField(max_length=200, unique=True)

    class Meta:
        verbose_name_plural = "companies"

    def __str__(self) -> str:
        return self.name


class Customer(models.Model):
    """An address that has a ticket or an order, or has written on someone's ticket."""

    email = models.EmailField(unique=True, validators=[validate_address])
    name = models.CharField(max_length=200, blank=True)
    company = models.ForeignKey(
        Company,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="customers",
        help_text="A run on this customer's ticket may read the whole company's tickets.",
    )
    is_relay = models.BooleanField(
        default=False, editable=False, help_text="An admin has named it as a form or a list."
    )
    mistaken_for = models.CharField(
        max_length=10,
        blank=True,
        editable=False,
        help_text="A kind of automatic mail that, from this address, is a person's.",
    )

    objects = CustomerQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("email"),
                name="one_customer_per_address",
                violation_error_message="There is already a customer with this address.",
            )
        ]

    def __str__(self) -> str:
        return self.name or self.email

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.email = self.email.lower()
        super().save(*args, **kwargs)

    @property
    def account(self) -> str:
        """The name that the team knows them by."""
        return str(self.company or self)
