"""Orders and their lines."""

from dataclasses import dataclass, field
from enum import Enum

from shop.money import Money

FREE_SHIPPING_FROM = Money(5000)
SHIPPING = Money(490)


class Status(Enum):
    OPEN = "open"
    PAID = "paid"
    SHIPPED = "shipped"
    REFUNDED = "refunded"


@dataclass
class Line:
    """A quantity of one product."""

    sku: str
    quantity: int
    unit_price: Money


@dataclass
class Order:
    """What one customer is buying."""

    number: int
    email: str
    lines: list[Line] = field(default_factory=list)
    status: Status = Status.OPEN
    charge_id: str | None = None

    def subtotal(self) -> Money:
        amount = Money(0)
        for line in self.lines:
            amount = amount.plus(line.unit_price.times(line.quantity))
        return amount

    def total(self) -> Money:
        """Return what the customer pays, with shipping."""
        amount = self.subtotal()
        return amount if amount.cents >= FREE_SHIPPING_FROM.cents else amount.plus(SHIPPING)
