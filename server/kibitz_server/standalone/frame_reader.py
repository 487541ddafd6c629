"""Reads a client's WebSocket frames, as RFC 6455 has them with no extension.

The parser in `websockets` costs ten times as much for a move, and its size limit cannot follow who the host is.
"""

from websockets.frames import CloseCode

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
FINAL, RESERVED, OPCODE = 0x80, 0x70, 0x0F
MASKED, LENGTH = 0x80, 0x7F
LONGEST_SHORT = 125
LENGTH_BYTES = {126: 2, 127: 8}
CLOSE_CODES = (range(1000, 1004), range(1007, 1015), range(3000, 5000))

_SHORT_TEXT_SIZES = {bytes([FINAL | TEXT, MASKED | length]): 6 + length for length in range(LONGEST_SHORT + 1)}
"""A short text frame's whole size, by its first two bytes."""
_REPEATERS = [sum(1 << 32 * word for word in range((length + 3) // 4)) for length in range(LONGEST_SHORT + 1)]
"""Multiplying a mask by one of these repeats it over that many bytes."""


class BadFrame(Exception):
    def __init__(self, code: CloseCode, reason: str) -> None:
        self.code, self.reason = code, reason


class TooLarge(Exception):
    pass


def control_frame(opcode: int, payload: bytes) -> bytes:
    return bytes([FINAL | opcode, len(payload)]) + payload


class FrameReader:
    __slots__ = ("_fragments", "_opcode", "_unread", "has_more")

    def __init__(self) -> None:
        self._unread = bytearray()
        self.has_more = False
        """Whether `next` may find a whole frame."""
        self._opcode = CONTINUATION
        """That of the message whose fragments are being gathered, if there is one."""
        self._fragments = bytearray()

    @property
    def unread_bytes(self) -> int:
        return len(self._unread)

    def add(self, data: bytes) -> None:
        self._unread += data
        self.has_more = True

    def lone_text(self, data: bytes) -> bytes | None:
        """A shortcut for nearly every move: one short frame of ASCII text, which arrives by itself."""
        if len(data) != _SHORT_TEXT_SIZES.get(data[:2]) or self._unread or self._opcode:
            return None
        length, masked = len(data) - 6, int.from_bytes(data[2:], "little")
        text = (masked ^ (masked & 0xFFFFFFFF) * _REPEATERS[length] << 32).to_bytes(length + 8, "little")[4:-4]
        return text if text.isascii() else None

    def next(self, most_bytes: int) -> tuple[int, bytes] | None:
        """Takes one frame, if it is whole, and returns its opcode and payload. Its size is checked from its header.

        Fragments come as an empty `CONTINUATION`, until the last brings the whole message.
        """
        unread, self.has_more = self._unread, False
        if len(unread) < 2:
            return None
        opcode, final, length = unread[0] & OPCODE, bool(unread[0] & FINAL), unread[1] & LENGTH
        self._check_start(opcode, final, length)
        mask_at = 2 + LENGTH_BYTES.get(length, 0)
        if len(unread) < (start := mask_at + 4):
            return None
        if length > LONGEST_SHORT:
            length = int.from_bytes(unread[2:mask_at])
        if opcode < CLOSE and len(self._fragments) + length > most_bytes:
            raise TooLarge
        if len(unread) < start + length:
            return None
        mask = (unread[mask_at:start] * (length // 4 + 1))[:length]
        payload = (int.from_bytes(unread[start : start + length]) ^ int.from_bytes(mask)).to_bytes(length)
        del unread[: start + length]
        self.has_more = bool(unread)
        if opcode == CONTINUATION or not final:
            self._opcode = self._opcode or opcode
            self._fragments += payload
            if not final:
                return CONTINUATION, b""
            opcode, payload = self._opcode, bytes(self._fragments)
            self._opcode, self._fragments = CONTINUATION, bytearray()
        _check_payload(opcode, payload)
        return opcode, payload

    def _check_start(self, opcode: int, final: bool, length: int) -> None:
        if opcode in (CLOSE, PING, PONG):
            in_order = final and length <= LONGEST_SHORT
        else:
            in_order = opcode == CONTINUATION if self._opcode else opcode in (TEXT, BINARY)
        if not in_order or self._unread[0] & RESERVED or not self._unread[1] & MASKED:
            raise BadFrame(CloseCode.PROTOCOL_ERROR, "That is not a valid WebSocket frame.")


def _check_payload(opcode: int, payload: bytes) -> None:
    if opcode == CLOSE and payload and not any(int.from_bytes(payload[:2]) in codes for codes in CLOSE_CODES):
        raise BadFrame(CloseCode.PROTOCOL_ERROR, "That is not a valid close code.")
    if opcode in (TEXT, CLOSE):
        try:
            (payload if opcode == TEXT else payload[2:]).decode()
        except UnicodeDecodeError:
            raise BadFrame(CloseCode.INVALID_DATA, "Text must be UTF-8.") from None
