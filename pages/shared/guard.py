"""Who may reach the server at all."""

import sys

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from audit.errors import RegradeError
from audit.network import require_loopback

# Should some text ever be taken for markup, the browser still fetches nothing from elsewhere.
_POLICY = "img-src 'self' data: blob:; frame-ancestors 'self'; form-action 'self'"


def refuse_public_address() -> None:
    try:
        require_loopback(st.get_option("server.address"))
    except RegradeError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)


def middleware() -> list[Middleware]:
    # Streamlit checks the Host of its WebSocket only; this covers downloads, uploads and our routes too.
    hosts = [f"[{host}]" if ":" in host else host for host in st.get_option("server.allowedHosts")]
    return [Middleware(TrustedHostMiddleware, allowed_hosts=hosts, www_redirect=False), Middleware(_SameOrigin)]


class _SameOrigin:
    """Streamlit trusts pages on other ports of this machine, and goes to the internet to vet other origins."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_policy(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Content-Security-Policy", _POLICY)
            await send(message)

        headers = Headers(scope=scope) if scope["type"] != "lifespan" else Headers()
        if "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host"):
            await PlainTextResponse("Requests from other sites are refused.", 403)(scope, receive, send)
        else:
            await self._app(scope, receive, send_with_policy)
