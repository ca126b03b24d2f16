"""Awen's events: the sentences that tell a viewer what has happened."""
