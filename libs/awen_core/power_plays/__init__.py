"""Power plays: intrigues built from the party's own history (section 8)."""
