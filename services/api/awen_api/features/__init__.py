"""What the service does besides running commands. GraphQL, REST and the command line call these."""
