"""Any Sigma file as rows. `walk` follows a schema, and `files` puts the parts in order."""
