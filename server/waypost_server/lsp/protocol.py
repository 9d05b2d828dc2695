"""pygls's protocol, changed so that every request gets the reply that LSP specifies, and custom params stay JSON."""

from typing import Any

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, LanguageServerProtocol, lsp_method

_MALFORMED = "$/waypost/malformed"


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        if "jsonrpc" not in data or "method" not in data:
            return super().structure_message(data)
        method, params = str(data["method"]), data.get("params")
        if self.get_message_type(method):
            try:
                return super().structure_message(data)
            except JsonRpcException:
                method, params = _MALFORMED, method
        if "id" in data:
            return JsonRPCRequestMessage(id=data["id"], method=method, jsonrpc=self.VERSION, params=params)
        return JsonRPCNotification(method=method, jsonrpc=self.VERSION, params=params)

    def handle_message(self, message: Any) -> None:
        """A request that is out of turn is refused, and a notification that is out of turn is dropped."""
        method = getattr(message, "method", lsp.EXIT)  # a response is never out of turn either
        refusal = self._refusal(message.params if method == _MALFORMED else method)
        if refusal is None:
            super().handle_message(message)
        elif hasattr(message, "id"):
            self._send_response(message.id, error=refusal)

    @lsp_method(_MALFORMED)
    def refuse(self, method: str) -> None:
        raise JsonRpcInvalidParams(f"the params of {method} are malformed")

    def _refusal(self, method: str) -> lsp.ResponseError | None:
        is_initialized = self._workspace is not None
        if method == lsp.EXIT:
            return None
        if self._shutdown:
            return lsp.ResponseError(lsp.ErrorCodes.InvalidRequest, "the server has been shut down")
        if method == lsp.INITIALIZE and is_initialized:
            return lsp.ResponseError(lsp.ErrorCodes.InvalidRequest, "the server is initialized already")
        if method != lsp.INITIALIZE and not is_initialized:
            return lsp.ResponseError(lsp.ErrorCodes.ServerNotInitialized, "the server is not initialized yet")
        return None
