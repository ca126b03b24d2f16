"""Play against a cluster on loopback while its parts are killed, then check that nothing broke."""
