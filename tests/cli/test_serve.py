import argparse
import socket
import subprocess

import pytest

from kibitz_cli.commands.serve import configure, settings_for
from kibitz_client import Client
from kibitz_server import Settings, create_app
from kibitz_server.standalone import addresses
from kibitz_testing.table import serving
from support.processes import KIBITZ, Process, clean_environment, free_port
from support.waiting import until
from support.wire import get, request


def failed_start(folder, *flags, **env):
    command = [*KIBITZ, "serve", "--port", "0", *map(str, flags)]
    ended = subprocess.run(
        command, cwd=folder, env=clean_environment(**env), capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 1 and ended.stderr.count("\n") == 1, ended.stderr
    return ended.stderr


async def test_serve_prints_its_address_and_store_and_says_how_to_let_phones_in(serve, tmp_path):
    server = serve()
    await until(lambda: "stored" in server.log)
    assert server.url in server.log and str(tmp_path / "kibitz.db") in server.log and "--host 0.0.0.0" in server.log
    about = await get(server.url, "/api/server")
    assert (about["url"], about["loopback_only"]) == (None, True)


def test_a_server_that_lets_phones_in_but_cannot_find_its_address_does_not_say_that_it_keeps_them_out(monkeypatch):
    monkeypatch.setattr(addresses, "_own_address", lambda: None)
    configure(parser := argparse.ArgumentParser())
    with addresses.bind("0.0.0.0", 0) as not_yet_listening:
        settings = settings_for(parser.parse_args([]), not_yet_listening)
    assert (settings.lan_url, settings.loopback_only) == ("", False)


async def test_variables_stand_in_for_flags(launch, redis, tmp_path):
    port = free_port()
    env = {"KIBITZ_PORT": str(port), "REDIS_URL": redis.url, "KIBITZ_PUBLIC_URL": "https://example.org/games"}
    server = launch(Process([*KIBITZ, "serve"], port, tmp_path, {**env, "KIBITZ_ALLOWED_ORIGINS": "https://a.example"}))
    url = f"http://127.0.0.1:{port}"
    await until(lambda: "appendfsync always" in server.log)
    about = await get(url, "/api/server")
    assert redis.url in server.log and (about["url"], about["loopback_only"]) == ("https://example.org/games/", False)
    for origin, allowed in (("https://a.example", True), ("https://b.example", False)):
        answer = await request(url, "GET", "/api/games", headers={"Origin": origin})
        assert ("access-control-allow-origin" in answer.headers) == allowed


@pytest.mark.parametrize(
    ("flags", "env"),
    [
        ([], {"KIBITZ_PORT": "tcp://10.96.0.5:8000", "PORT": "{}"}),
        ([], {"KIBITZ_PORT": "{}", "PORT": "0"}),
        (["--port", "{}", "--demo", "--no-demo"], {"KIBITZ_PORT": "eighty", "KIBITZ_DEMO": "perhaps", "PORT": "http"}),
    ],
)
async def test_the_port_comes_from_the_flag_or_its_variable_or_the_platform(launch, tmp_path, flags, env):
    port = free_port()
    command = [*KIBITZ, "serve", *(word.format(port) for word in flags)]
    launch(Process(command, port, tmp_path, {name: value.format(port) for name, value in env.items()}))
    assert await get(f"http://127.0.0.1:{port}", "/healthz") == {"status": "ok"}


@pytest.mark.parametrize(
    ("opened_at", "arrives_at", "url"),
    [
        ("localhost:8000", "127.0.0.1", "http://192.168.1.20:8000/"),
        ("[::1]:8000", "::1", "http://192.168.1.20:8000/"),
        ("192.168.1.20:8000", "192.168.1.20", "http://192.168.1.20:8000/"),
        ("games.example.org", "192.168.1.20", None),  # A hosting platform
        ("games.example.org", "127.0.0.1", None),  # A tunnel
        ("localhost:8000", "192.168.1.20", None),  # A container's published port
    ],
)
async def test_the_machines_own_address_stands_in_only_for_its_own_loopback(tmp_path, opened_at, arrives_at, url):
    app = create_app(Settings(store=str(tmp_path / "k.db"), lan_url="http://192.168.1.20:8000"))

    async def on_interface(scope, receive, send):
        await app({**scope, "server": (arrives_at, 8000)}, receive, send)

    async with serving(on_interface) as served:
        assert (await request(served, "GET", "/api/server", headers={"Host": opened_at})).json()["url"] == url


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert f"Port {busy.getsockname()[1]} is in use" in failed_start(tmp_path, "--port", busy.getsockname()[1])


def test_an_unreachable_redis_gets_one_line_with_no_password_and_no_file_takes_its_place(tmp_path):
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        line = failed_start(tmp_path, REDIS_URL=f"redis://:hush@127.0.0.1:{unanswered.getsockname()[1]}")
    assert "Cannot use Redis at redis://127.0.0.1" in line and "hush" not in line and not list(tmp_path.iterdir())


def test_a_second_server_on_one_file_is_refused(serve, tmp_path):
    serve()
    assert "Another server is using" in failed_start(tmp_path)


def test_a_file_that_is_no_store_is_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    assert "notes.txt" in failed_start(tmp_path, "--store", "notes.txt")
    assert (tmp_path / "notes.txt").read_text() == "Not a database. " * 100


@pytest.mark.parametrize(
    ("flags", "env", "named"),
    [
        (["--time-zone", "Mars/Olympus"], {}, "Mars/Olympus"),
        (["--max-seats", "0"], {}, "max_seats"),
        (["--store", "mysql://x"], {}, "mysql://"),
        ([], {"KIBITZ_MAX_SEATS": "many"}, "KIBITZ_MAX_SEATS"),
        ([], {"KIBITZ_NO_RATE_LIMITS": "perhaps"}, "KIBITZ_NO_RATE_LIMITS"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, flags, env, named):
    assert named in failed_start(tmp_path, *flags, **env)


async def test_the_demo_takes_its_rooms_with_it_when_the_server_stops(serve):
    server = serve("--demo")

    async def all_four_listed():
        return len((await get(server.url, "/api/rooms"))["rooms"]) == 4

    await until(all_four_listed)
    async with Client(server.url) as client:
        for listed in (await client.lobby())["rooms"]:
            async with client.watch(listed["id"]) as room:
                await room.until(lambda room=room: room.online)
                shown = room.view.room
                assert shown["chat"] and shown.get("analysis", False) == (shown["mode"] != "crowd")
    server.child.terminate()
    assert server.child.wait() == 0
    assert (await get(serve().url, "/api/rooms"))["rooms"] == []
