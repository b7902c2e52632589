"""One clock on many screens (extra `net`). The plain clock never imports this."""
