"""Takes an order from the basket to the door."""

import logging

from shop.errors import WrongState
from shop.mail import send_mail
from shop.money import format_price
from shop.orders import Order, Status
from shop.payments import Gateway
from shop.stock import Warehouse

log = logging.getLogger(__name__)


class Checkout:
    def __init__(self, gateway: Gateway, warehouse: Warehouse):
        self.gateway = gateway
        self.warehouse = warehouse

    def pay(self, order: Order, card: str) -> None:
        """Charge the card for an open order and confirm it to the customer."""
        self._require(order, Status.OPEN)
        self.warehouse.reserve(order.lines)
        order.charge_id = self.gateway.charge(card, order.total())
        order.status = Status.PAID
        log.info("order %d paid", order.number)
        send_mail(order.email, "Thank you", f"You paid {format_price(order.total())}.")

    def ship(self, order: Order, tracking_code: str) -> None:
        """Mark a paid order as on its way."""
        self._require(order, Status.PAID)
        order.status = Status.SHIPPED
        send_mail(order.email, "On its way", f"Track your parcel with {tracking_code}.")

    def refund(self, order: Order) -> None:
        """Give a paid order's money back, return its items to the shelves and tell the customer."""
        raise NotImplementedError

    def _require(self, order: Order, status: Status) -> None:
        if order.status is not status:
            raise WrongState(f"order {order.number} is {order.status.value}")
