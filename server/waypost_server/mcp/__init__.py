"""The MCP server: the only package that speaks that protocol."""
