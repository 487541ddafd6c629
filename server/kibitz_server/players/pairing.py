"""Decides which waiting tickets play together. It has no store and no clock."""

from collections.abc import Sequence
from math import inf

from kibitz_server.players.pools import Ticket

FIRST_RANGE = 100
"""How far apart the ratings of a match may be. It doubles with each second that its oldest ticket has waited."""
ANYONE_AFTER_MS = 3_500


def groups(tickets: Sequence[Ticket], seats: int, now: int) -> list[list[Ticket]]:
    """A group with fewer than `seats` is to be filled with bots."""
    rest, found = sorted(tickets, key=lambda ticket: (ticket.rating, ticket.since, ticket.id)), list[list[Ticket]]()
    while nearest := _nearest(rest, seats, now):
        found += nearest
        taken = {ticket.id for group in nearest for ticket in group}
        rest = [ticket for ticket in rest if ticket.id not in taken]
    willing = sorted((ticket for ticket in rest if ticket.bots_at is not None), key=lambda ticket: ticket.bots_at or 0)
    while willing and (willing[0].bots_at or 0) <= now:
        found.append(willing[:seats])
        willing = willing[seats:]
    return found


def _nearest(by_rating: list[Ticket], seats: int, now: int) -> list[list[Ticket]]:
    """Runs of neighbours that do not overlap. Those who would take anyone by now go first, and then the closest."""
    runs = []
    for first in range(len(by_rating) - seats + 1):
        run = by_rating[first : first + seats]
        spread, since = run[-1].rating - run[0].rating, min(ticket.since for ticket in run)
        if now - since >= ANYONE_AFTER_MS:
            runs.append((float(since), spread, since, first))
        elif spread <= FIRST_RANGE * 2 ** ((now - since) / 1000):
            runs.append((inf, spread, since, first))
    found, taken = [], set[int]()
    for *_, first in sorted(runs):
        if first not in taken and first + seats - 1 not in taken:
            taken.update(range(first, first + seats))
            found.append(by_rating[first : first + seats])
    return found
