"""The links that a player can hand to others."""

from urllib.parse import urlencode

from kibitz_cli.terminal.text import harmless
from kibitz_client import Client, Room
from kibitz_client.address import page_link, segment, without_login


async def public_url(client: Client) -> str:
    return str((await client.server()).get("url") or without_login(client.url)).rstrip("/")


def links_to(room: Room, base: str, *, big_screen: bool = True) -> dict[str, str]:
    """By their labels. Only whoever is the host now has a way in to give."""
    links = {"Watch": page_link(base, room.id)}
    if room.code and room.view.room["mode"] != "solo":
        links[f"Join with the code {harmless(room.code)}, or at"] = f"{base}/#/join/{room.code}"
        if big_screen and room.view.room.get("hosted"):
            way_in = urlencode({"code": room.code, "invite": room.invite})
            links["Big screen"] = f"{base}/#/screen/{segment(room.id)}?{way_in}"
    return links
