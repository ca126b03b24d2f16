"""Who is calling, and the tokens that prove it."""
