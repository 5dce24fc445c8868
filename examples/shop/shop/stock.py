"""What is on the shelves."""

from shop.errors import OutOfStock
from shop.orders import Line

REORDER_LEVEL = 5


class Warehouse:
    """Counts the items of each product."""

    def __init__(self, counts: dict[str, int]):
        self._counts = counts

    def reserve(self, lines: list[Line]) -> None:
        """Take the items off the shelves."""
        for line in lines:
            if self._counts.get(line.sku, 0) < line.quantity:
                raise OutOfStock(line.sku)
        for line in lines:
            self._counts[line.sku] -= line.quantity

    def restock(self, lines: list[Line]) -> None:
        """Put items back on the shelves."""
        for line in lines:
            self._counts[line.sku] = self._counts.get(line.sku, 0) + line.quantity

    def running_low(self) -> list[str]:
        """List the products that should be ordered from suppliers."""
        return sorted(sku for sku, count in self._counts.items() if count < REORDER_LEVEL)
