"""pygls's protocol, changed so that every request gets a reply and custom params stay plain JSON."""

from typing import Any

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

    @lsp_method(_MALFORMED)
    def refuse(self, method: str) -> None:
        raise JsonRpcInvalidParams(f"the params of {method} are malformed")
