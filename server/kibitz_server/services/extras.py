"""The followers that only some rooms need. Each is added when it is first needed, so other rooms pay nothing."""

from kibitz_engines import Refusal
from kibitz_server.audience.delay import Delay
from kibitz_server.audience.feed import Feed
from kibitz_server.audience.presence import Presence
from kibitz_server.context import Context
from kibitz_server.replicas.follower import Follower
from kibitz_server.replicas.journal import Journals
from kibitz_server.replicas.replica import Replica
from kibitz_server.services.analysis import LiveAnalysis
from kibitz_server.services.attendance import AwayTimer
from kibitz_server.services.bots import Bots
from kibitz_server.services.chat import Chat, check_chat_allowed
from kibitz_server.services.moves import Moves
from kibitz_server.services.next_rounds import NextRounds
from kibitz_server.services.planning import Planner
from kibitz_server.services.polls import Polls
from kibitz_server.services.rematches import Rematches


class Extras(Follower):
    __slots__ = (
        "_analysis",
        "_context",
        "_feed",
        "_has_away_timer",
        "_has_bots",
        "_has_rematches",
        "_journals",
        "_moves",
        "_planner",
        "_presence",
        "_replica",
        "chat",
        "delay",
        "polls",
    )

    def __init__(
        self,
        context: Context,
        journals: Journals,
        planner: Planner,
        moves: Moves,
        replica: Replica,
        feed: Feed,
        presence: Presence,
    ) -> None:
        self._context, self._planner, self._moves = context, planner, moves
        self._replica, self._feed, self._presence = replica, feed, presence
        self._has_bots = self._has_away_timer = self._has_rematches = False
        self._journals = journals
        self._analysis: LiveAnalysis | None = None
        self.chat: Chat | None = None
        self.delay: Delay | None = None
        self.polls: Polls | None = None
        self._add_what_is_needed(just_opened=True)

    def open_chat(self) -> Chat:
        if self.chat is None or not self._replica.room.profile.audience.chat:
            raise Refusal("not_allowed", "Chat is off in this room.")
        return self.chat

    def chat_to_moderate(self) -> Chat:
        """Even while it is off, which is when a host would tidy it up."""
        check_chat_allowed(True, self._context.settings)
        return self.chat or self._add_chat()

    def open_polls(self) -> Polls:
        if self.polls is None:
            raise Refusal("not_allowed", "Only a room in the mode `crowd` takes votes.")
        return self.polls

    def on_seats_changed(self) -> None:
        self._add_what_is_needed(just_opened=False)

    def _add_chat(self) -> Chat:
        self.chat = Chat(self._context, self._replica, self._feed)
        self._replica.follow(self.chat)
        return self.chat

    def _add_what_is_needed(self, *, just_opened: bool) -> None:
        context, replica, room = self._context, self._replica, self._replica.room
        if self.delay is None and room.profile.audience.delay_ms:
            replica.follow(delay := Delay(context, self._journals, self._feed))
            self.delay = delay
        if self._analysis is None and room.profile.audience.analysis:
            replica.follow(analysis := LiveAnalysis(context, self._feed))
            self._analysis = analysis
        if self.delay is not None and self._analysis is not None:
            self.delay.on_shown = self._analysis.on_shown
        if self.chat is None and room.profile.audience.chat and context.settings.chat:
            self._add_chat()
        if self.polls is None and room.mode.takes_votes:
            replica.follow(next_rounds := NextRounds(context, self._planner, replica, self._feed))
            replica.follow(polls := Polls(context, self._moves, replica, self._feed, next_rounds))
            self.polls = polls
        if not self._has_bots and room.seats.server_bots():
            self._has_bots = True
            replica.follow(Bots(context, self._moves, replica, self._feed))
        if not self._has_away_timer and room.round.away_seconds is not None:
            self._has_away_timer = True
            replica.follow(AwayTimer(context, replica, self._presence))
        if not self._has_rematches and any(seat.again for seat in room.seats.by_id.values()):
            self._has_rematches = True
            replica.follow(
                Rematches(context, self._planner, replica, self._feed, self._presence, just_opened=just_opened)
            )
