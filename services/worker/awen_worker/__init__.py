"""Awen's worker: it takes tasks from Redis, calls the core, and reports back in JSON."""
