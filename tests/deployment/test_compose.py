"""The Compose deployment, with no Docker: its nginx, Redis and server settings run here as plain processes.

Only addresses and paths are changed, to ones on loopback.
"""

import asyncio
import json
import re
import ssl
import subprocess
import sys
from base64 import b64encode

import httpx
import pytest
import trustme
import yaml
from playwright.async_api import expect
from websockets.asyncio.client import connect

from kibitz_client import Client
from kibitz_server import Settings
from kibitz_server.standalone.supervisor import KILL_AFTER_SECONDS
from support.browser import LAN_HOST, Visitors, chromium
from support.command import kibitz
from support.docs import code_blocks
from support.http2 import curl_makes_rooms
from support.pages import field, guess, wordle_row
from support.processes import KIBITZ, ROOT, Process, clean_environment, free_port, require
from support.waiting import until
from support.wire import flag, request

NGINX_CONFIG = (ROOT / "deploy/nginx.conf").read_text()
[UNDER_GAMES, WITH_TLS] = code_blocks("operating.md", "nginx")
AT_THE_ROOT = "location / {\n            proxy_pass http://kibitz/;\n        }"


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    """The Compose file as `docker-compose config` validates and expands it."""
    command = [require("docker-compose", "apt install docker-compose"), "--file", ROOT / "docker-compose.yml"]
    (no_variables := tmp_path_factory.mktemp("compose") / ".env").touch()
    command += ["--env-file", no_variables, "config"]
    env = clean_environment(PYTHONPATH="")
    return yaml.safe_load(subprocess.run(command, env=env, stdout=subprocess.PIPE, check=True).stdout)["services"]


def replaced(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, str(new))
    return text


def address_of(service):
    return service["networks"]["front"]["ipv4_address"]


class Nginx(Process):
    def kill(self):
        """Its workers would outlive a `kill -9`."""
        self.child.terminate()
        self.child.wait()


class Deployment:
    def __init__(self, services, launch, folder, *edits, env=None):
        redis_port, port = free_port(), free_port()
        require("redis-server", "apt install redis-server, or brew install redis")
        command = [word.replace("/etc/", f"{ROOT}/deploy/") for word in services["redis"]["command"]]
        self.redis = launch(Process([*command, "--bind", "127.0.0.1", "--port", redis_port], redis_port, folder))

        self.servers, config = [], replaced(NGINX_CONFIG, *edits)
        for service in (services["server-1"], services["server-2"]):
            own_port, variables = free_port(), {**service["environment"], **(env or {})}
            variables["KIBITZ_STORE"] = replaced(variables["KIBITZ_STORE"], ("redis:6379", f"127.0.0.1:{redis_port}"))
            variables["KIBITZ_TRUSTED_PROXIES"] = replaced(
                variables["KIBITZ_TRUSTED_PROXIES"], (address_of(services["nginx"]), "127.0.0.1")
            )
            self.servers.append(launch(Process([*KIBITZ, "serve", "--port", own_port], own_port, folder, variables)))
            config = replaced(config, (f"{address_of(service)}:8000", f"127.0.0.1:{own_port}"))

        (folder / "nginx.conf").write_text(replaced(config, ("listen 8080", f"listen 127.0.0.1:{port}")))
        paths = {"nginx": require("nginx", "apt install nginx-light"), "/tmp": folder}
        paths["/etc/nginx/nginx.conf"] = folder / "nginx.conf"
        self.nginx = launch(Nginx([paths.get(word, word) for word in services["nginx"]["entrypoint"]], port, folder))
        self.url = f"http://127.0.0.1:{port}"


@pytest.fixture
def deploy(services, launch, tmp_path):
    return lambda *edits, env=None: Deployment(services, launch, tmp_path, *edits, env=env)


def health_check(server):
    """The exit status of the image's own check."""
    [words] = re.findall(r"^HEALTHCHECK .*\\\n +CMD (.*)", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    env = clean_environment(KIBITZ_PORT="tcp://10.96.0.5:8000", PORT=str(server.port))
    return subprocess.run([sys.executable, *json.loads(words)[1:]], env=env, capture_output=True).returncode


def test_nothing_runs_as_root_and_only_nginx_is_published(services):
    assert re.search(r"^USER [1-9]", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    for name, service in services.items():
        assert "build" in service or (service["user"] == name and service["healthcheck"])
        assert ("ports" in service) == (name == "nginx")


def test_a_server_that_stops_has_time_to_seal_its_rounds(services):
    for name in ("server-1", "server-2"):
        assert int(services[name]["stop_grace_period"].removesuffix("s")) > KILL_AFTER_SECONDS + Settings.seal_seconds


async def test_a_rolling_restart_and_a_killed_redis_lose_nothing(deploy):
    deployment = deploy(env={"KIBITZ_NO_RATE_LIMITS": "1"})
    first, second = deployment.servers
    await until(lambda: "Rooms are stored" in first.log)
    assert "Warning" not in first.log and health_check(first) == 0
    async with Client(deployment.url, timeout=60) as client:
        seat = await client.create("minesweeper", {"rows": 100, "cols": 100, "mines": 10})
        async with client.play(seat) as player, client.watch(seat.room) as spectator:
            flagged, stop = [], asyncio.Event()

            async def play():
                while not stop.is_set():
                    await player.move(flag(*(place := divmod(len(flagged), 100))))
                    flagged.append(place)
                    await asyncio.sleep(0.02)

            async def play_goes_on():
                before = len(flagged)
                await until(lambda: len(flagged) > before + 2)

            playing = asyncio.create_task(play())
            for server in deployment.servers:
                server.child.terminate()
                assert await asyncio.to_thread(server.child.wait) == 0
                await play_goes_on()
                assert [await client.ready() for _ in range(4)] == [True] * 4
                await asyncio.to_thread(server.start)
            deployment.redis.kill()
            assert await asyncio.to_thread(health_check, second) == 1
            deployment.redis.start()
            await play_goes_on()
            stop.set()
            await playing
            # A flag that counted twice would be gone again.
            assert sorted((await client.view(seat.room)).boards["main"].cells) == flagged
            await spectator.until(lambda: spectator.board == player.board)
    assert " GET 101 " in deployment.nginx.log and seat.room not in deployment.nginx.log


async def test_under_games_pages_links_and_sockets_work_and_a_quiet_room_stays_connected(deploy):
    # The idle limit and the time between pings are both a tenth of the real ones.
    idle_seconds = 6
    deployment = deploy(
        (AT_THE_ROOT, UNDER_GAMES),
        ("proxy_read_timeout 60s", f"proxy_read_timeout {idle_seconds}s"),
        env={"KIBITZ_PING_SECONDS": str(Settings().ping_seconds / 10)},
    )
    base = f"{deployment.url}/games"
    async with Client(base, timeout=600) as client:
        seat, played = await client.create("minesweeper"), await client.create("wordle", {"answer": "apple"})
        async with client.watch(seat.room) as quiet:
            await quiet.until(lambda: quiet.viewers == 1)
            dropped = asyncio.create_task(quiet.until(lambda: not quiet.connected))
            waited = asyncio.create_task(asyncio.sleep(idle_seconds + 1))

            async with chromium() as browser, Visitors(browser) as visit:
                host = await visit(base)
                await host.goto(f"{base}/#/room/{played.room}?seat={played.seat}&token={played.token}")
                link = await field(host, "Watch link").input_value()
                assert link == f"{base}/#/room/{played.room}?watch=1"
                friend = await visit(link)
                await guess(host, "crane")
                await expect(wordle_row(friend, 0)).to_have_accessible_name(re.compile("c.*r.*a.*n.*e", re.IGNORECASE))

                race = await client.create("wordle", mode="race")
                for name, warnings in (("127.0.0.1", 1), (LAN_HOST, 0)):
                    at = base.replace("127.0.0.1", name)
                    await host.goto(f"{at}/#/room/{race.room}?seat={race.seat}&token={race.token}")
                    await expect(field(host, "Invite link")).to_have_value(re.compile(f"^{at}/#"))
                    await expect(host.get_by_text("This address works only on this computer")).to_have_count(warnings)

            assert await asyncio.to_thread(curl_makes_rooms, base) == ["201", "201"]
            assert (await request(deployment.url, "GET", "/games/metrics")).status_code == 404
            await waited
            assert not dropped.done()
            dropped.cancel()


async def test_behind_a_login_the_commands_work_and_clean_up_and_never_show_the_password(deploy, tmp_path):
    # nginx's workers may run as another user, who cannot read a password file in a test's folder.
    login = b64encode(b"ann:hush@/hush").decode()
    guard = f'listen 8080; if ($http_authorization != "Basic {login}") {{ return 401; }}'
    deployment = deploy(("listen 8080;", guard), env={"KIBITZ_NO_RATE_LIMITS": "1"})
    url = deployment.url.replace("//", "//ann:hush%40%2Fhush@")
    flags = ("--rooms=2", "--ramp=0.2", "--duration=0.5", "--rate=10", "--json=r.json", "--html=r.html")
    load, bot, *failed = await asyncio.gather(
        kibitz(url, "load", "--url", url, *flags, cwd=tmp_path),
        kibitz(url, "bot", "wordle", "--speed=100", "--rounds=1"),
        kibitz(url, "load", "--url", url.replace("ann", "bob")),
        kibitz(url, "load", "--url", url.replace("%2F", "/").replace("%40", "")),
        kibitz(url, "load", "--url", url.replace("%40", ",")),
    )
    assert (load.status, bot.status) == (0, 0) and [run.status for run in failed] == [1, 1, 1]
    assert f"{deployment.url}/#/room/" in bot.out and "401" in failed[0].err
    reports = [(tmp_path / name).read_text() for name in ("r.json", "r.html")]
    assert "hush" not in str([load, bot, failed, reports])
    for room in json.loads(reports[0])["rooms"]:
        assert (await request(url, "GET", f"/api/rooms/{room['id']}")).status_code == 404


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has 127.0.0.2 with no set-up")
async def test_over_tls_sockets_work_and_limits_go_by_the_clients_own_address(deploy, tmp_path):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(tmp_path / "fullchain.pem")
    certificate.private_key_pem.write_to_path(tmp_path / "privkey.pem")
    with_tls = replaced(WITH_TLS, ("/etc/nginx/tls", tmp_path))
    port = deploy(("listen 8080;", with_tls), env={"KIBITZ_CREATIONS_PER_MINUTE": "1"}).nginx.port

    async def create(source, claims="127.0.0.9"):
        transport = httpx.AsyncHTTPTransport(verify=trust, local_address=source)
        async with httpx.AsyncClient(transport=transport, trust_env=False, timeout=60) as client:
            url = f"https://127.0.0.1:{port}/api/rooms"
            return await client.post(url, json={"game": "wordle"}, headers={"X-Forwarded-For": claims})

    # Each of the two servers allows one.
    assert 429 in [(await create("127.0.0.2", f"127.0.1.{number}")).status_code for number in range(3)]
    room = (await create("127.0.0.3")).json()["room"]
    async with connect(f"wss://127.0.0.1:{port}/ws/{room}", ssl=trust, proxy=None, open_timeout=60) as socket:
        await socket.send('{"type":"hello","protocol":1}')
        assert json.loads(await socket.recv())["room"]["id"] == room
