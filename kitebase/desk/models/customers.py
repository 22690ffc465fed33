"""Customers, and the companies that they belong to."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import models
from django.db.models.functions import Lower


def validate_address(address: str) -> None:
    validate_email(address)
    # A mail library would decode =?...?= into an address that no one had seen.
    if "=?" in address:
        raise ValidationError("An address can't hold an encoded word.")


class Company(models.Model):
    """Addresses that an admin has put together. A run may read the tickets of all of them."""

    name = models.CharField(max_length=200, unique=True)

    class Meta:
        verbose_name_plural = "companies"

    def __str__(self) -> str:
        return self.name


class Customer(models.Model):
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
