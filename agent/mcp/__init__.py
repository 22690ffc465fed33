"""Tools from MCP servers, behind the same gate as any other."""
