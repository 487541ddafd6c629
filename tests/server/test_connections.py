"""What `kibitz serve` makes of the bytes on a connection, below the protocol's messages."""

import asyncio
import json
import re
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.exceptions import InvalidStatus
from websockets.frames import Frame, Opcode

from kibitz_server.standalone.frame_reader import CONTINUATION, FrameReader
from kibitz_server.standalone.request_reader import MOST_HEAD_BYTES, MOST_REQUESTS
from support.http2 import curl_makes_rooms
from support.wire import create, get, opened, playing, watching

BODY = b'{"game":"wordle"}'
H2C = b"Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"
POST = b"POST /api/rooms HTTP/1.1\r\nHost: kibitz\r\n"
SIZED = b"Content-Length: %d\r\n\r\n%b" % (len(BODY), BODY)
CHUNKED = b"Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n%x\r\n%b\r\n0\r\nA-Trailer: 1\r\n\r\n" % (
    len(BODY) - 1,
    BODY[1:],
)
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: kibitz\r\n\r\n"
LAST = b"GET /healthz HTTP/1.1\r\nHost: kibitz\r\nConnection: close\r\n\r\n"
UPGRADE = (
    b"GET /ws/any HTTP/1.1\r\nHost: kibitz\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
)


async def statuses(server, *writes):
    """Of all the answers, up to the end of the connection."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for data in writes:
        writer.write(data)
        await get(server.url, "/healthz")  # The server has read that much by the time that it answers.
    answers = await reader.read()
    writer.close()
    return [int(answer[:3]) for answer in answers.split(b"HTTP/1.1 ")[1:]]


def raw_frame(first_byte, payload):
    return bytes([first_byte, 0x80 | len(payload)]) + bytes(4) + payload


def test_curl_that_offers_http2_makes_rooms(one_server):
    assert curl_makes_rooms(one_server.url) == ["201", "201"]


@pytest.mark.parametrize("body", [SIZED, CHUNKED], ids=["sized", "chunked"])
async def test_an_offer_of_http2_is_passed_over_however_the_request_is_cut(one_server, body):
    offer = POST + H2C + body
    assert await statuses(one_server, POST + body + offer * 2 + LAST) == [201, 201, 201, 200]
    pieces = [offer[at : at + 13] for at in range(0, len(offer), 13)]
    assert await statuses(one_server, *pieces, LAST) == [201, 200]


async def test_a_connection_is_closed_after_its_last_request_however_many_were_sent_ahead(one_server):
    assert await statuses(one_server, HEALTH * MOST_REQUESTS * 3) == [200] * MOST_REQUESTS


async def test_a_used_connection_may_become_a_socket_as_a_proxys_does(one_server):
    reader, writer = await asyncio.open_connection("127.0.0.1", one_server.port)
    for method, path in ((b"GET", b"/kibitz.js"), (b"HEAD", b"/"), (b"GET", b"/nothing"), (b"GET", b"/api/games")):
        writer.write(b"%b %b HTTP/1.1\r\nHost: kibitz\r\n\r\n" % (method, path))
        length = re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
        await reader.readexactly(int(length) if method == b"GET" else 0)
    writer.write(UPGRADE)
    assert (await reader.readline()).startswith(b"HTTP/1.1 101")
    writer.close()


async def test_a_connection_that_asks_for_a_socket_before_it_has_its_answers_is_dropped(one_server):
    assert await statuses(one_server, HEALTH * 3 + UPGRADE) == []


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        (b"Hello?\r\n\r\n", 400),
        (POST + b"Cookie: " + b"x" * (MOST_HEAD_BYTES - len(POST) - 7), 431),
        (POST + b"Content-Length: 1\r\n" + CHUNKED, 400),
        (b"GET /ws/any HTTP/1.1\r\nHost: kibitz\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n", 400),
        (b"GET /healthz HTTP/1.0\r\n\r\nanything", 200),
    ],
    ids=["no request", "endless header", "two lengths", "no key", "HTTP/1.0"],
)
async def test_an_odd_request_gets_one_answer(one_server, sent, status):
    assert await statuses(one_server, sent) == [status]


async def test_a_socket_at_another_address_is_refused(one_server):
    with pytest.raises(InvalidStatus, match="403"):
        async with opened(one_server.url, "no/room"):
            pass


async def test_a_frame_that_breaks_the_standard_closes_the_socket_quietly_and_plays_nothing(serve):
    server = serve("--no-rate-limits")
    made = await create(server.url)
    move = b'{"type":"move","id":1,"action":{"kind":"type","text":"a"},"unknown":"%b"}'
    closes = {
        raw_frame(0x81, move % b"\xff"): 1007,
        raw_frame(0x01, (move % b"\xc3")[:-2]) + raw_frame(0x80, b'"}'): 1007,
        raw_frame(0x88, b"\x03\xe8\xff"): 1007,
        raw_frame(0x88, b"\x03\xed"): 1002,  # 1005 may not be sent.
        raw_frame(0xC1, move % b""): 1002,  # Compressed, which was not agreed.
        raw_frame(0x83, b""): 1002,
        raw_frame(0x80, move % b""): 1002,  # It continues nothing.
        raw_frame(0x01, b"{") + raw_frame(0x81, move % b""): 1002,
        raw_frame(0x09, b""): 1002,  # A ping in fragments.
        b"\x81\x02{}": 1002,  # No mask.
        b"\x81\xff" + (2**40).to_bytes(8) + bytes(4): 1009,
    }

    async def close_after(sent, socket):
        async with socket as wire:
            wire.connection.transport.write(sent + raw_frame(0x81, move % b""))
            code, _ = await wire.closed()
            return code, [message for message in wire.messages if message["type"] in ("ack", "error")]

    async def check(sent, code):
        assert await close_after(sent, opened(server.url, made["room"])) == (code, []), sent
        assert await close_after(sent, playing(server.url, await create(server.url))) == (code, []), sent

    await asyncio.gather(*(check(*case) for case in closes.items()))
    assert "Traceback" not in server.log and "ERROR" not in server.log


async def test_a_ping_between_fragments_is_answered_and_a_letter_may_be_cut_in_two(one_server):
    move = json.dumps({"type": "move", "id": 1, "action": {"kind": "room.rename", "seat": "1", "name": "é"}})
    first, second = move.encode().split(b"\\u00e9")
    async with playing(one_server.url, await create(one_server.url)) as player:
        player.connection.transport.write(raw_frame(0x01, first + b"\xc3"))
        await (await player.connection.ping())
        player.connection.transport.write(raw_frame(0x80, b"\xa9" + second))
        await player.next("ack")
        assert player.view.room["seats"]["1"]["name"] == "é"


async def test_a_server_that_stops_closes_every_socket_with_1012_and_waits_for_none(serve):
    server = serve()
    made = await create(server.url)
    _, idle = await asyncio.open_connection("127.0.0.1", server.port)
    async with (
        playing(server.url, made) as player,
        opened(server.url, "any") as new,
        watching(server.url, made) as deaf,
    ):
        deaf.connection.transport.pause_reading()
        server.child.terminate()
        assert [(await wire.closed())[0] for wire in (player, new)] == [1012, 1012]
        assert await asyncio.to_thread(server.child.wait) == 0
        deaf.connection.transport.abort()
    idle.close()
    assert "ERROR" not in server.log


lengths = st.sampled_from([0, 1, 2, 3, 4, 5, 124, 125, 126, 65_535, 65_536])
texts = st.text(max_size=40) | st.builds(lambda letter, length: letter * length, st.sampled_from("a\0é"), lengths)


@given(sent=st.lists(st.tuples(texts, st.integers(0, 130)), max_size=5), cuts=st.sets(st.integers(1, 300)))
def test_the_frames_of_another_implementation_are_read_back_wherever_they_are_cut(sent, cuts):
    frames = []
    for text, split in sent:
        data = text.encode()
        whole = [Frame(Opcode.TEXT, data)]
        in_two = [Frame(Opcode.TEXT, data[:split], False), Frame(Opcode.CONT, data[split:])]
        frames += [frame.serialize(mask=True) for frame in (in_two if split % 2 else whole)]
    stream, places = b"".join(frames), [0, *sorted(cuts), None]
    for reads in (frames, [stream[start:end] for start, end in pairwise(places)]):
        reader, read = FrameReader(), []
        for data in reads:
            if (text := reader.lone_text(data)) is not None:
                read.append(text)
                continue
            reader.add(data)
            while reader.has_more:
                if (frame := reader.next(2**20)) and frame[0] != CONTINUATION:
                    read.append(frame[1])
        assert read == [text.encode() for text, _ in sent]
