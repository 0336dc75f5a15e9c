"""The MCP server: a thin skin over the public API. Only `server` imports the SDK."""
