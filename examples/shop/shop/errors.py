"""What can go wrong in the shop."""


class ShopError(Exception):
    """The base of every error that a customer may see."""


class OutOfStock(ShopError):
    """There are fewer items than were ordered."""


class WrongState(ShopError):
    """The order's status doesn't allow the action."""


class CardDeclined(ShopError):
    """The bank refused a charge."""
