"""Figures for the shop's owner."""

from collections import Counter

from shop.money import Money, format_price
from shop.orders import Order, Status


def revenue(orders: list[Order]) -> Money:
    """Add up the orders that were paid and not refunded."""
    amount = Money(0)
    for order in orders:
        if order.status in (Status.PAID, Status.SHIPPED):
            amount = amount.plus(order.total())
    return amount


def best_sellers(orders: list[Order], count: int = 3) -> list[str]:
    """List the products that sold the most items."""
    sold = Counter()
    for order in orders:
        sold.update({line.sku: line.quantity for line in order.lines})
    return [sku for sku, _ in sold.most_common(count)]


def daily_summary(orders: list[Order]) -> str:
    return f"{len(orders)} orders, {format_price(revenue(orders))}; top: {best_sellers(orders)}"
