"""Amounts of money, kept in whole cents."""

from dataclasses import dataclass

SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}


@dataclass(frozen=True)
class Money:
    """An amount in one currency."""

    cents: int
    currency: str = "EUR"

    def plus(self, other: "Money") -> "Money":
        return Money(self.cents + other.cents, self.currency)

    def times(self, factor: float) -> "Money":
        return Money(round(self.cents * factor), self.currency)


def format_price(amount: Money) -> str:
    """Write an amount for people to read, such as €12.50."""
    return f"{SYMBOLS[amount.currency]}{amount.cents / 100:,.2f}"
