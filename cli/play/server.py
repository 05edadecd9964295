"""The routes. The browser sends only numbers, and only from this server's own page."""

import socket
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import BaseModel, ConfigDict, ValidationError
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ...envs.drawing.svg import css
from ...envs.kit.errors import UsageError, whole_number
from ...evaluation.replays.page import PAGES
from .human_game import AgentError
from .session import Session

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 1024
_OWN = Path(__file__).with_name("pages")
_FILES = {
    "/": (_OWN / "play.html", "text/html"),
    "/play.js": (_OWN / "play.js", "text/javascript"),
    "/play.css": (_OWN / "play.css", "text/css"),
    "/shared.js": (PAGES / "shared.js", "text/javascript"),
    "/shared.css": (PAGES / "shared.css", "text/css"),
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}

Endpoint = Callable[[Request], Awaitable[Response]]


class Command(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    revision: int  # of the game that the page showed
    choice: int = -1  # an action, an adviser or a side


def _answer(content: Any, status: int = 200) -> Response:
    return JSONResponse(content, status, _HEADERS)


def _own_page_only(app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        headers = Headers(scope=scope) if scope["type"] == "http" else Headers()
        own = f"http://{headers.get('host')}"
        refusal = _answer({"error": "Only this server's own page may call it."}, 403)
        await (app if headers.get("origin", own) == own else refusal)(scope, receive, send)

    return guarded


async def _on_usage_error(request: Request, error: Exception) -> Response:
    return _answer({"error": str(error)}, 409)


async def _on_agent_error(request: Request, error: Exception) -> Response:
    traceback.print_exception(error.__cause__)
    message = "The agent crashed, so nothing has changed. The terminal has its error."
    return _answer({"error": message}, 500)


def _describe(session: Session) -> dict[str, Any]:
    game = session.game
    mission = session.config.mission
    return {
        "revision": session.revision,
        "title": mission.title,
        "sides": [
            {"name": name, "agent": "you" if name == game.side else game.label, "colour": css(c)}
            for name, c in zip(mission.sides, mission.guide_or_plain.colours, strict=True)
        ],
        "playable": session.sides,
        "advisers": session.advisers,
        "reminder": mission.reminder(game.playback.scenario) if mission.reminder else {},
        **game.describe(),
    }


def make_app(session: Session) -> Starlette:
    """No handler waits between its check and its change, so they need no lock."""

    def endpoint_for(carry_out: Callable[[int], Any]) -> Endpoint:
        async def endpoint(request: Request) -> Response:
            try:
                command = Command.model_validate_json(await request.body())
            except ValidationError:
                return _answer({"error": 'Send the whole numbers "revision" and "choice".'}, 400)
            if command.revision != session.revision:
                raise UsageError("The game has moved on since that was chosen. Nothing changed.")
            return _answer(carry_out(command.choice))

        return endpoint

    def changed(frames: list[Any]) -> dict[str, Any]:
        session.revision += 1
        return _describe(session) | {"frames": frames}

    async def game(request: Request) -> Response:
        return _answer(_describe(session))

    async def replay(request: Request) -> Response:
        name = {"Content-Disposition": f'attachment; filename="{session.config.mission.name}.json"'}
        return Response(session.game.replay(), 200, _HEADERS | name, "application/json")

    async def file(request: Request) -> Response:
        path, kind = _FILES[request.url.path]
        return FileResponse(path, headers=_HEADERS, media_type=kind)

    def undo(_: int) -> dict[str, Any]:
        session.game.undo()
        return changed([])

    def new_game(side: int) -> dict[str, Any]:
        session.new_game(side)
        return changed([])

    commands: dict[str, Callable[[int], Any]] = {
        "/api/move": lambda action: changed(session.game.choose(action)),
        "/api/undo": undo,
        "/api/new": new_game,
        "/api/hint": lambda adviser: {"action": session.hint(adviser)},
    }
    return Starlette(
        routes=[
            *(Route(path, file) for path in _FILES),
            Route("/api/game", game),
            Route("/api/replay", replay),
            *(
                Route(path, endpoint_for(command), methods=["POST"])
                for path, command in commands.items()
            ),
        ],
        middleware=[
            Middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"]),
            Middleware(_own_page_only),
        ],
        exception_handlers={UsageError: _on_usage_error, AgentError: _on_agent_error},
        max_body_size=MAX_REQUEST_BYTES,
    )


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, whole_number("port", port, 0, 65535)))
    except OSError as error:
        raise UsageError(f"cannot listen on port {port}: {error.strerror}. Try --port 0") from None


def serve(session: Session, listener: socket.socket) -> None:
    """Until Ctrl-C. It has a thread of its own, since a notebook's already runs an event loop."""
    server = uvicorn.Server(uvicorn.Config(make_app(session), log_level="warning", ws="none"))
    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(server.run, [listener])
        try:
            while not serving.done():
                wait([serving], timeout=0.2)  # a longer wait could miss Ctrl-C
        finally:
            server.should_exit = True
    serving.result()
