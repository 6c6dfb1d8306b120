"""Ask the OpenAI-compatible server that the operator has named. What comes back is only ever text."""

import json
import re
import socket
from contextlib import closing, suppress
from dataclasses import dataclass, field
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from threading import Timer
from urllib.parse import urlsplit

from django.conf import settings

from aligner.errors import UserError
from termbank.wording import gettext as _

LONGEST_ANSWER = 1 << 20  # bytes
THINKING_TOKENS = 3000
_THOUGHTS = re.compile(r"<think>.*?</think>", re.DOTALL)


class NonsenseError(UserError):
    """The server works, but this answer is of no use."""


@dataclass(frozen=True)
class Server:
    url: str
    model: str
    seconds: float
    key: str = field(repr=False)

    @property
    def recipient(self) -> str:
        return f"{self.model} · {self.url}"

    def ask(self, question: str, tokens: int) -> str:
        """A model that rambles is stopped after `tokens`. One that is still thinking by then gets more room."""
        text, is_cut = self._complete(question, tokens)
        if is_cut and (not text or text.startswith("<think>")):
            text, is_cut = self._complete(question, THINKING_TOKENS)
        if is_cut:
            raise NonsenseError(_("The language model went on and on, so its answer was dropped."))
        return _THOUGHTS.sub("", text).strip()

    def _complete(self, question: str, tokens: int) -> tuple[str, bool]:
        messages = [{"role": "user", "content": question}]
        body = {"model": self.model, "messages": messages, "temperature": 0, "max_tokens": tokens}
        answer = self._post(json.dumps(body).encode())
        try:
            choice = json.loads(answer)["choices"][0]
            text = (choice["message"]["content"] or "").encode(errors="replace").decode()
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise UserError(_("The language model's server did not answer as an OpenAI-compatible one does.")) from None
        return text.strip(), choice.get("finish_reason") == "length"

    def _post(self, body: bytes) -> bytes:
        """No proxy and no redirect: the text goes where the admin was told, and nowhere else."""
        address = urlsplit(self.url)
        kind = HTTPSConnection if address.scheme == "https" else HTTPConnection
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        slow = _("The language model's server gave no answer within %(count)s seconds.") % {"count": self.seconds}
        with closing(kind(address.netloc, timeout=self.seconds)) as connection:
            try:
                connection.connect()
            except OSError:
                raise UserError(_("The language model's server cannot be reached.")) from None
            deadline = _Deadline(connection.sock, self.seconds)
            deadline.start()
            try:
                connection.request("POST", f"{address.path}/chat/completions", body, headers)
                response = connection.getresponse()
                answer = response.read(LONGEST_ANSWER)
            except (OSError, HTTPException) as error:
                is_slow = deadline.passed or isinstance(error, TimeoutError)
                raise UserError(slow if is_slow else _("The language model's server broke off its answer.")) from None
            finally:
                deadline.cancel()
        if deadline.passed:
            raise UserError(slow)
        if response.status != 200:  # its own message is left out, as it may repeat the key
            raise UserError(
                _("The language model's server refused, with the status %(status)s.") % {"status": response.status}
            )
        return answer


class _Deadline(Timer):
    """A socket's own timeout starts afresh with every byte, so it never ends an answer that trickles."""

    def __init__(self, connection: socket.socket, seconds: float) -> None:
        super().__init__(seconds, self._cut, [connection])
        self.passed = False

    def _cut(self, connection: socket.socket) -> None:
        self.passed = True
        with suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)


def named_server() -> Server | None:
    if not settings.LLM_URL:
        return None
    return Server(settings.LLM_URL, settings.LLM_MODEL, settings.LLM_SECONDS, settings.LLM_KEY)
