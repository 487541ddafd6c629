"""The async Python client for Kibitz."""

from kibitz_client.address import Link
from kibitz_client.client import Client, Seat
from kibitz_client.console import Console
from kibitz_client.errors import Closed, KibitzError, Refused, Unreachable
from kibitz_client.room import Room

__all__ = ["Client", "Closed", "Console", "KibitzError", "Link", "Refused", "Room", "Seat", "Unreachable"]
