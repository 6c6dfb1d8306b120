"""The web server. Waitress stores a request's whole body before Django sees it, so strangers' bodies are cut here."""

import socket
from functools import cached_property
from typing import Any

import waitress
from django.conf import settings
from django.db import Error, close_old_connections
from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser

from termbank.api.callers import has_credentials
from termbank.api.turns import THREADS
from termbank.formats.limits import FILE_SIZE, MEGABYTE
from termbank.wsgi import application

# More than Django takes of any form or JSON, so only files are lost, and those need a login.
KEPT_OF_STRANGERS = 3 * MEGABYTE


class _Body(OverflowableBuffer):
    """The rest is read and dropped, since a client that is still sending would not hear a refusal."""

    def __init__(self, overflow: int, headers: dict[str, str]) -> None:
        super().__init__(overflow)
        self.headers = headers

    @cached_property
    def is_wanted(self) -> bool:
        try:
            close_old_connections()
            return has_credentials(self.headers.get("AUTHORIZATION", ""), self.headers.get("COOKIE", ""))
        except Error:
            return True  # half of a member's file must never pass for the whole

    def append(self, data: bytes) -> None:
        if len(self) < KEPT_OF_STRANGERS or self.is_wanted:
            super().append(data)


class _Parser(HTTPRequestParser):
    def parse_header(self, header_plus: bytes) -> None:
        super().parse_header(header_plus)
        if self.body_rcv is not None:
            self.body_rcv.buf = _Body(self.adj.inbuf_overflow, self.headers)


class _Channel(HTTPChannel):
    parser_class = _Parser


def create_server(listener: socket.socket) -> Any:
    options: dict[str, Any] = {"threads": THREADS, "ident": "", "asyncore_use_poll": True, "connection_limit": 500}
    options["max_request_body_size"] = 2 * FILE_SIZE  # past the limit for a file, so that the page can explain it
    if settings.BEHIND_PROXY:
        options |= {"trusted_proxy": "*", "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}
    server = waitress.create_server(application, sockets=[listener], **options)
    server.channel_class = _Channel
    return server
