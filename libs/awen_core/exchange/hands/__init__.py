"""Before the roll: declaring an action, and making up a legal hand for it."""
