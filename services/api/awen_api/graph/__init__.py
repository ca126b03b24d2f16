"""The GraphQL API. Its types come from the models, and its mutations from the commands."""
