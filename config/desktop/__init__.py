"""The bundle for Claude Desktop: how it is built, and how it runs for someone who has no terminal."""
