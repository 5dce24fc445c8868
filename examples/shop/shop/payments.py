"""Card payments."""

import uuid

from shop.errors import CardDeclined
from shop.money import Money

CARD_LIMIT = Money(500_000)


class Gateway:
    """Moves money between cards and the shop's account."""

    def __init__(self):
        self._charges: dict[str, Money] = {}

    def charge(self, card: str, amount: Money) -> str:
        """Take money from a card and return the charge's ID."""
        if amount.cents > CARD_LIMIT.cents:
            raise CardDeclined(card[-4:])
        charge_id = uuid.uuid4().hex
        self._charges[charge_id] = amount
        return charge_id

    def reverse(self, charge_id: str) -> Money:
        """Pay a charge back to its card and return the amount."""
        return self._charges.pop(charge_id)
