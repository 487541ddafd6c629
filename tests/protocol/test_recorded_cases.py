import json
from pathlib import Path

import pytest

from kibitz_client.session import Session
from kibitz_protocol import reconnects

CASES = sorted((Path(__file__).parent / "cases").glob("*.json"))


def state_after(answer):
    if answer["type"] == "error":
        return f"refused:{answer['code']}"
    return "settled" if answer.get("duplicate") else "acked"


def recorded_form(session):
    snapshot = session.snapshot()
    for board in snapshot["boards"].values():
        board["cells"].sort(key=lambda cell: (cell["row"], cell["col"]))
    return {key: snapshot[key] for key in ("seq", "room", "boards")}


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_the_python_client_follows_the_recorded_case(path):
    case = json.loads(path.read_text())
    session, sent, states = Session(case["token"], "CLIENT_ID"), [], {}
    for step in case["steps"]:
        match step:
            case {"open": True}:
                sent.append(session.hello())
            case {"receive": message}:
                reaction = session.receive(message)
                sent += reaction.send
                states.update((answer["id"], state_after(answer)) for answer in reaction.answers)
            case {"move": action}:
                move = session.move(action)
                states[move["id"]] = "waiting"
                sent += [move] if session.in_sync else []
            case {"close": code, "reconnects": expected}:
                assert reconnects(code) == expected
                if expected:
                    session.disconnected()
                else:
                    states.update((move_id, "failed") for move_id in session.abandon())
            case {"sent": expected}:
                assert sent == expected
                sent = []
            case {"moves": expected}:
                assert list(states.values()) == expected
            case {"view": expected}:
                assert recorded_form(session) == expected
            case _:
                pytest.fail(f"unknown step {step}")
