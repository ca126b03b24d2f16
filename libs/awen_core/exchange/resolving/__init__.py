"""The roll and after: comparing dice, counting successes and applying them."""
