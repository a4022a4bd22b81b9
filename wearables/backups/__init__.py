"""A whole server in one file: its database, and the keys to the credentials in it."""
