"""Customers' orders, and their refunds."""

from django.core.validators import MinValueValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from approvals.models import Proposal
from kitebase.desk import money
from kitebase.desk.models.customers import Customer


class Order(models.Model):
    key = models.CharField("order id", max_length=100, unique=True)
    customer = models.ForeignKey(Customer, models.PROTECT, related_name="orders")
    total = models.DecimalField(max_digits=12, decimal_places=3, validators=[MinValueValidator(0)])
    currency = models.CharField(max_length=3, validators=[money.validate_currency])

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(total__gte=0), name="total_not_negative")]

    def __str__(self) -> str:
        return self.key


class Refund(models.Model):
    """A refund that was started. Whether it was paid is its proposal's status."""

    order = models.ForeignKey(Order, models.PROTECT, related_name="refunds")
    proposal = models.OneToOneField(Proposal, models.PROTECT, related_name="+")
    amount = models.DecimalField(max_digits=12, decimal_places=3)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.CheckConstraint(condition=Q(amount__gt=0), name="amount_positive")]

    def __str__(self) -> str:
        return f"Refund {self.pk}"
