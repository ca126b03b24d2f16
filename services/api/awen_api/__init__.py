"""Awen's service: GraphQL, REST, storage and the `awen` command."""
