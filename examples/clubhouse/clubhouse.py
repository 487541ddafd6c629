"""A site with its own logins, and Kibitz at /games. Run it with: CLUB_SECRET=any-long-text uvicorn clubhouse:app"""

import asyncio
import os
import re
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from html import escape
from typing import Annotated, Any

from fastapi import FastAPI, Form, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.middleware.sessions import SessionMiddleware

from kibitz_server import Access, RoundResult, Settings, User, create_app

HEAD = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>The clubhouse</title><h1>The clubhouse</h1>"
)


def query(sql: str, *values: object) -> list[Any]:
    with closing(sqlite3.connect("club.db")) as database, database:
        return database.execute(sql, values).fetchall()


async def authorize(access: Access) -> User | None:
    """Members may do anything, and strangers nothing."""
    member = access.connection.session.get("member")
    return User(id=member.casefold(), name=member) if member else None


async def on_result(result: RoundResult) -> None:
    """A round can be reported twice, so its key is part of the table's primary key."""
    for seat in result.seats:
        row = result.key, seat.user, result.game, seat.status
        await asyncio.to_thread(query, "INSERT OR IGNORE INTO results VALUES (?, ?, ?, ?)", *row)


games = create_app(Settings(store="games.db", login_url="/login"), authorize=authorize, on_result=on_result)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    query("CREATE TABLE IF NOT EXISTS results (round, member, game, status, PRIMARY KEY (round, member))")
    async with games.lifespan():
        yield


app = FastAPI(lifespan=lifespan)
app.add_middleware(SessionMiddleware, secret_key=os.environ["CLUB_SECRET"])
app.mount("/games", games)


def own_path(address: str) -> str:
    """Anyone can write a link with `next`, so it may lead only to this site. Browsers read //x and /\\x as another."""
    return address if re.fullmatch(r"/(?!/)[^\\\s]*", address) and address.isprintable() else "/"


@app.get("/login", response_class=HTMLResponse)
def login_form(back: Annotated[str, Query(alias="next")] = "/") -> str:
    name = '<label>Your name <input name="name" maxlength="32" required></label>'
    hidden = f'<input type="hidden" name="next" value="{escape(own_path(back))}">'
    return f'{HEAD}<form method="post" action="/login">{name}{hidden} <button>Log in</button></form>'


@app.post("/login")
def log_in(
    request: Request,
    name: Annotated[str, Form(pattern=r"\S", max_length=32)],
    back: Annotated[str, Form(alias="next")] = "/",
) -> RedirectResponse:
    """Believes any name. A real site checks a password here."""
    request.session["member"] = name.strip()
    return RedirectResponse(own_path(back), status_code=303)


@app.post("/logout")
def log_out(request: Request) -> RedirectResponse:
    request.session.clear()
    return RedirectResponse("/", status_code=303)


@app.get("/", response_class=HTMLResponse)
def home(request: Request) -> str:
    if (member := request.session.get("member")) is None:
        return login_form()
    results = query("SELECT game, status FROM results WHERE member = ? ORDER BY rowid", member.casefold())
    items = "".join(f"<li>{escape(game)}: {escape(status)}</li>" for game, status in results)
    logout = '<form method="post" action="/logout"><button>Log out</button></form>'
    return f'{HEAD}<p>Hello, {escape(member)}. <a href="/games/">Play a game</a></p><ul>{items}</ul>{logout}'
