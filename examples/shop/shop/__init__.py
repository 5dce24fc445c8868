"""A small online shop, used in featlens's README and tests."""
