"""Refereed games (extra `referee`). The plain clock never imports this."""
