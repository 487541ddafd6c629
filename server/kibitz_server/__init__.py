"""The Kibitz server, as an ASGI app that runs alone or inside another site."""

from kibitz_server.app import App, create_app
from kibitz_server.hooks import Access, ChatLine, RoundResult, SeatResult, User
from kibitz_server.settings import Settings

__all__ = ["Access", "App", "ChatLine", "RoundResult", "SeatResult", "Settings", "User", "create_app"]
