"""Amounts of money: how they are written, and how fine they may be."""

from decimal import Decimal

from babel.numbers import format_currency, get_currency_precision, list_currencies
from django.core.exceptions import ValidationError

LARGEST = Decimal(999_999_999)


def show(amount: Decimal, currency: str) -> str:
    return format_currency(amount, currency, locale="en", decimal_quantization=False)


def rounded(amount: Decimal, currency: str) -> Decimal:
    """To the currency's smallest unit."""
    return amount.quantize(Decimal(10) ** -get_currency_precision(currency))


def validate_currency(code: str) -> None:
    if code not in list_currencies():
        raise ValidationError(f"“{code}” is not a currency code such as USD or EUR.")
