"""The view that hosts with MCP Apps show in the chat."""
