"""The time of entries, deadlines and expiry. It follows the store's clock, but not through a jump.

Each process runs it on by its own steady clock, and compares it with the store's once a second. A jump of the store's
clock only changes the *lead*, which is how far this time is ahead of that clock. Processes leave a `Note` of their lead
in the store, so that they agree, and so that one which starts after a jump knows of it. Times are in milliseconds.
"""

import logging
from datetime import timedelta

from msgspec import Struct

from kibitz_server.runtime.clock import Clock

log = logging.getLogger("kibitz")

DRIFT_MS = 100
"""A smaller difference from the store's clock is followed at once. A larger one is a jump."""
SLOWEST_READING_SECONDS = 0.5
"""A reading that took longer is too vague to measure a jump by."""
DOUBT_MS = 60_000
NOTE_EVERY_MS = 10_000
NOTE_LASTS_MS = 30_000
SLEW = 0.001
"""The share by which time runs slow until a clock that stepped back has caught up."""
MOST_LEAD_MS = 86_400_000


class Note(Struct, frozen=True):
    time: int
    store_clock: int
    in_doubt: bool

    @property
    def lead(self) -> int:
        return self.time - self.store_clock


class Timekeeper:
    def __init__(self, clock: Clock) -> None:
        self._since_boot, self._wall = clock.since_boot, clock.wall
        self._offset = (self._wall() - self._since_boot()) * 1000
        self._lead = 0.0
        self._last_reading = 0
        self._doubt_ends: float | None = None
        self.is_set = False

    def now(self) -> int:
        return int(self._since_boot() * 1000 + self._offset)

    @property
    def in_doubt(self) -> bool:
        return self._doubt_ends is not None

    def set(self, reading: int, asked_at: float, note: Note | None) -> None:
        """Takes the first reading of the store's clock, which was asked for at that time since boot."""
        if note is not None and 0 <= reading - note.store_clock <= NOTE_LASTS_MS:
            self._lead = note.lead
            if note.in_doubt:
                self._begin_doubt()
        else:
            # Either no server ran for a while, or a clock has jumped. Of the store's clock and this machine's, the
            # earlier is the safer, as time can catch up but never go back. It cannot be before the note's.
            earliest = note.time if note else 0
            possible = [time for time in (reading, int(self._wall() * 1000)) if time >= earliest]
            lead = min(possible, default=earliest) - reading
            self._lead = lead if abs(lead) > DRIFT_MS else 0
            if note or self._lead:
                self._begin_doubt()
        self._offset += self._surprise(reading, asked_at)
        self._last_reading, self.is_set = reading, True

    def compare(self, reading: int, asked_at: float, note: Note | None) -> Note | None:
        """Takes a later reading. Returns a note to store, if one is due."""
        if self._since_boot() - asked_at > SLOWEST_READING_SECONDS:
            return None
        surprise = self._surprise(reading, asked_at)
        if abs(surprise) > DRIFT_MS:
            self._absorb_jump(surprise)
        else:
            self._offset += surprise
            self._run_on(reading, note)
        self._last_reading = reading
        if note and 0 <= reading - note.store_clock < NOTE_EVERY_MS and abs(note.lead - self._lead) <= DRIFT_MS:
            return None
        return Note(reading + round(self._lead), reading, self.in_doubt)

    def _surprise(self, reading: int, asked_at: float) -> float:
        """How far ahead a reading is of what was expected. It was made between the question and the answer."""
        earliest, latest = asked_at * 1000 + self._offset - 1, self._since_boot() * 1000 + self._offset
        time = reading + self._lead
        return time - min(max(time, earliest), latest)

    def _absorb_jump(self, jump: float) -> None:
        self._lead -= jump
        if abs(self._lead) <= DRIFT_MS:
            self._move_to_lead(0)
        self._begin_doubt()
        way = "ahead" if jump > 0 else "back"
        log.warning("The store's clock jumped %s by %s. Games keep their time.", way, _span(jump))

    def _run_on(self, reading: int, note: Note | None) -> None:
        is_news = note is not None and self._last_reading <= note.store_clock <= reading
        if note and is_news and not note.in_doubt and note.lead > self._lead + DRIFT_MS:
            self._move_to_lead(note.lead)  # Of two processes, the later one is right, as time cannot go back.
            self._doubt_ends = None
        if self._doubt_ends is None:
            self._move_to_lead(max(0, self._lead - (reading - self._last_reading) * SLEW))
        elif self._since_boot() >= self._doubt_ends:
            self._end_doubt(reading)

    def _begin_doubt(self) -> None:
        self._doubt_ends = self._since_boot() + DOUBT_MS / 1000

    def _end_doubt(self, reading: int) -> None:
        self._doubt_ends = None
        # Running slow would take years to make up such a lead, and until then every date would be wrong.
        date_was_wrong = self._lead > MOST_LEAD_MS > abs(self._wall() * 1000 - reading)
        if self._lead < 0 or date_was_wrong:
            log.warning("The jump of the store's clock has lasted, so time moves by %s too.", _span(self._lead))
            self._move_to_lead(0)
        elif self._lead:
            log.warning("Time is %s ahead of the store's clock, and runs slow until they meet.", _span(self._lead))

    def _move_to_lead(self, lead: float) -> None:
        self._offset += lead - self._lead
        self._lead = lead


def _span(ms: float) -> str:
    return str(timedelta(seconds=round(abs(ms) / 1000))) if abs(ms) >= 1000 else f"{abs(ms):.0f} ms"
