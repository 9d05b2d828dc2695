"""Spelling out JSON from structured logs and error trackers as the text that a console would have shown."""

import json
import re
from collections.abc import Iterator
from typing import Any

_LEVEL_KEYS = ("level", "log.level", "severity", "levelname", "@l", "loglevel")
_LOGGER_KEYS = ("logger", "logger_name", "loggername", "log.logger", "category")
_MESSAGE_KEYS = ("formattedmessage", "message", "msg", "short_message", "@m", "value", "localizedmessage")
_TYPE_KEYS = ("errorclass", "classname", "exception_class", "type", "name", "class", "kind")
_FRAME_KEYS = (
    ("classname", "declaringclass", "class_name", "class", "module"),
    ("methodname", "method_name", "method", "function"),
    ("filename", "file_name", "file"),
    ("linenumber", "line_number", "lineno", "line"),
)
_CHAIN_KEYS = ("values", "exceptions", "trace_chain")
_OLDEST_FIRST = ("frames", "values")
"""Sentry and Rollbar list the outermost call first, and Sentry the root cause first."""
_FRAME = re.compile(r"\w\.[\w$<>]+ ?\((?:[^()\n]{1,300}\.\w+:\d+|Unknown Source|Native Method)\)")


def expand_json_line(line: str) -> str:
    """The result is empty unless the line is a log record or holds a trace."""
    try:
        return spelled_out(json.loads(line)) if line.startswith('{"') else ""
    except (ValueError, RecursionError):
        return ""


def spelled_out(document: Any) -> str:
    """Keys are never words. The result is empty if the document is no log record and holds no trace."""
    if isinstance(document, list):
        return "\n".join(filter(None, map(spelled_out, document)))
    if not isinstance(document, dict):
        return ""
    fields, traces = _lower_keys(document), "\n".join(traces_in(document))
    nested = _lower_keys(fields["log"]) if isinstance(fields.get("log"), dict) else {}
    level, logger = (_first(fields, keys) or _first(nested, keys) for keys in (_LEVEL_KEYS, _LOGGER_KEYS))
    message = _first(fields, (*_MESSAGE_KEYS[:5], "title", "error")) if level or traces else ""
    if isinstance(fields.get("log"), str) and "stream" in fields:  # a line of Docker's log
        return str(fields["log"]).rstrip()
    if message and message not in traces:
        message = f"[{level.upper()}] {f'{logger} - ' if logger else ''}{message}" if level else message
        return f"{message}\n{traces}".rstrip()
    return traces


def traces_in(node: Any, key: str = "", label: str = "") -> Iterator[str]:
    """Yield every trace under a node, whether it is a string or a list of frames."""
    if isinstance(node, str):
        if _FRAME.search(node):
            yield label + node
    elif isinstance(node, list):
        for number, each in enumerate(reversed(node) if key == "values" else node):
            yield from traces_in(each, "", "Caused by: " if number and key in _CHAIN_KEYS else label)
    elif isinstance(node, dict):
        fields = _lower_keys(node)
        if frames := _frames_of(fields):
            yield "\n".join([label + _header(fields), *frames])
        for name in sorted(fields, key=lambda name: name == "cause"):
            if name != "threads" or "exception" not in fields:
                relation = {"cause": "Caused by: ", "suppressed": "\tSuppressed: "}.get(name, "" if frames else label)
                yield from (
                    traces_in(fields[name], name, relation) if not (frames and _frames_of({name: fields[name]})) else ()
                )


def _frames_of(fields: dict[str, Any]) -> list[str]:
    """Find an exception's own frames, which some formats wrap in one more object."""
    for key, value in fields.items():
        if key == "stacktrace" and isinstance(value, dict) and (frames := _frames_of(_lower_keys(value))):
            return frames
        if isinstance(value, list) and (frames := [frame for each in value if (frame := _frame(each))]):
            return frames[::-1] if key in _OLDEST_FIRST else frames
    return []


def _frame(node: Any) -> str:
    if isinstance(node, str):
        return f"\tat {node.strip().removeprefix('at ')}" if "\n" not in node and _FRAME.search(node) else ""
    if not isinstance(node, dict):
        return ""
    class_name, method, file, line = (_first(_lower_keys(node), keys) for keys in _FRAME_KEYS)
    if not (method and (class_name or "." in method) and (file or line)):
        return ""
    file = file or f"{class_name.rpartition('.')[2].partition('$')[0]}.java"
    return f"\tat {'.'.join(filter(None, [class_name, method]))}({file}{f':{line}' if line else ''})"


def _header(fields: dict[str, Any]) -> str:
    described = _lower_keys(fields["exception"]) if isinstance(fields.get("exception"), dict) else fields
    name = ".".join(filter(None, [_first(described, ("module",)), _first(described, _TYPE_KEYS)]))
    return ": ".join(filter(None, [name, _first(described, _MESSAGE_KEYS)])) or "java.lang.Exception"


def _lower_keys(node: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in node.items()}


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((str(value) for key in keys if isinstance(value := fields.get(key), str | int) and value != ""), "")
