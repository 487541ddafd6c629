"""A site with its own logins, and Kibitz at /games. Run it with: CLUB_SECRET=any-long-text uvicorn clubhouse:app"""

import asyncio
import os
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from html import escape
from typing import Annotated, Any

from fastapi import FastAPI, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.middleware.sessions import SessionMiddleware

from kibitz_server import Access, RoundResult, Settings, User, create_app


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


games = create_app(Settings(store="games.db"), authorize=authorize, on_result=on_result)


@asynccontextmanager
async def lifespan(_: FastAPI) -> AsyncIterator[None]:
    query("CREATE TABLE IF NOT EXISTS results (round, member, game, status, PRIMARY KEY (round, member))")
    async with games.lifespan():
        yield


app = FastAPI(lifespan=lifespan)
app.add_middleware(SessionMiddleware, secret_key=os.environ["CLUB_SECRET"])
app.mount("/games", games)


@app.post("/login")
def log_in(request: Request, name: Annotated[str, Form(pattern=r"\S", max_length=32)]) -> RedirectResponse:
    """Believes any name. A real site checks a password here."""
    request.session["member"] = name.strip()
    return RedirectResponse("/", status_code=303)


@app.get("/", response_class=HTMLResponse)
def home(request: Request) -> str:
    page = '<!doctype html><html lang="en"><title>The clubhouse</title><h1>The clubhouse</h1>'
    if (member := request.session.get("member")) is None:
        field = '<label>Your name <input name="name" maxlength="32" required></label>'
        return f'{page}<form method="post" action="/login">{field} <button>Log in</button></form>'
    results = query("SELECT game, status FROM results WHERE member = ? ORDER BY rowid", member.casefold())
    items = "".join(f"<li>{escape(game)}: {escape(status)}</li>" for game, status in results)
    return f'{page}<p>Hello, {escape(member)}. <a href="/games/">Play a game</a></p><ul>{items}</ul>'
