import subprocess

from support.processes import require


def curl_makes_rooms(url):
    """The statuses of two requests on one connection, each of which offers an upgrade to HTTP/2."""
    command = [require("curl", "apt install curl"), "--disable", "--silent", "--http2", "--noproxy", "*"]
    command += ["--data", '{"game":"wordle"}', "--write-out", "%{stderr}%{http_code} ", *[f"{url}/api/rooms"] * 2]
    return subprocess.run(command, capture_output=True, text=True, check=True, timeout=60).stderr.split()
