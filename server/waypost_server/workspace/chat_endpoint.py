"""The user's own language model, behind an OpenAI-compatible endpoint. Only the user's file or environment names it."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import urlsplit

import msgspec

from waypost_model.errors import InputError, WaypostError
from waypost_model.parallel import in_background
from waypost_server.workspace.settings import second_opinion_settings, user_settings_file

LARGEST_RESPONSE = 2_000_000
_LONGEST_COMPLAINT = 200


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None


class _Choice(msgspec.Struct):
    message: _Message


class _Completion(msgspec.Struct):
    choices: list[_Choice]


@dataclass(frozen=True)
class ChatEndpoint:
    url: str
    model: str
    seconds: float
    key: str = field(repr=False)

    def __str__(self) -> str:
        parts = urlsplit(self.url)
        return f"{self.model or 'the model'} at {parts.scheme}://{parts.netloc}"

    def ask(self, prompt: str, schema: dict[str, object]) -> str:
        """Make one call, which takes no longer than `seconds` however slowly the reply drips in."""
        body = {
            "messages": [{"role": "user", "content": prompt}],
            "response_format": {"type": "json_schema", "json_schema": {"name": "opinion", "schema": schema}},
        } | ({"model": self.model} if self.model else {})
        try:
            data = in_background(partial(self._post, msgspec.json.encode(body))).result(self.seconds)
            message = msgspec.json.decode(data, type=_Completion).choices[0].message
        except TimeoutError as error:
            raise WaypostError(f"it did not answer within {self.seconds:g} s") from error
        except (msgspec.DecodeError, UnicodeError, IndexError) as error:
            raise WaypostError("its response is not a chat completion") from error
        if message.refusal:
            raise WaypostError("it refused")
        return message.content or ""

    def _post(self, body: bytes) -> bytes:
        """A redirect would send the text elsewhere than the user was told, and so would a proxy for this machine."""
        from http.client import HTTPException
        from urllib import error, request

        opener = request.OpenerDirector()
        handlers = [request.HTTPHandler(), request.HTTPSHandler(), *[request.ProxyHandler()] * (not self._is_local)]
        for handler in handlers:
            opener.add_handler(handler)
        headers = {"Content-Type": "application/json"} | ({"Authorization": f"Bearer {self.key}"} if self.key else {})
        address = self.url.rstrip("/").removesuffix("/chat/completions")
        address += "/v1" * (not urlsplit(address).path) + "/chat/completions"
        try:
            with opener.open(request.Request(address, body, headers), timeout=self.seconds + 1) as response:
                data: bytes = response.read(LARGEST_RESPONSE)
        except (OSError, HTTPException, ValueError) as failure:
            cause = failure.reason if isinstance(failure, error.URLError) else type(failure).__name__
            raise WaypostError(f"the call failed ({cause})") from failure
        if response.status != 200:
            complaint = " ".join(data.decode(errors="replace").replace(self.key or "\0", "").split())[
                :_LONGEST_COMPLAINT
            ]
            raise WaypostError(f"it answered with status {response.status} {complaint}".rstrip())
        return data

    @property
    def _is_local(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        with suppress(ValueError):
            return ipaddress.ip_address(host).is_loopback
        return host == "localhost"


def users_endpoint() -> ChatEndpoint:
    """OPENAI_API_KEY is sent only to OPENAI_BASE_URL, since that is whom the user meant it for."""
    stored, variable = second_opinion_settings(), os.environ.get
    url, key = variable("WAYPOST_MODEL_URL") or stored.url, variable("WAYPOST_MODEL_KEY", "")
    if not url:
        url, key = variable("OPENAI_BASE_URL", ""), key or variable("OPENAI_API_KEY", "")
    if not url:
        raise InputError(
            "a second opinion needs a model's address: set WAYPOST_MODEL_URL (for Ollama, http://localhost:11434/v1) "
            f"and WAYPOST_MODEL, or `url` and `model` under [second-opinion] in {user_settings_file()}"
        )
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\da-fA-F:]+\])(?::\d+)?(?:/\S*)?", url.strip()):
        raise InputError(
            "the model's address must be an http or https URL without a password; a key goes in WAYPOST_MODEL_KEY"
        )
    return ChatEndpoint(url.strip(), variable("WAYPOST_MODEL") or stored.model, stored.timeout, key.strip())
