"""What the simple names of types mean in a source file, and where one more import goes."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from waypost_model.languages import outline_of
from waypost_model.languages.declarations import text_of
from waypost_model.languages.jvm import COMMENT_OR_LITERAL, without_comments

_PACKAGE_NODES = ("package_declaration", "package_header", "package_clause", "file_annotation")
_IMPORT_NODES = ("import_declaration", "import")
_NOT_CODE = re.compile(COMMENT_OR_LITERAL.decode())
_IMPORT = re.compile(r"import\s*(static\b)?\s*(.*?)\s*;?\s*", re.DOTALL)
_REST_OF_LINE = re.compile(rb"(?:[ \t]*//.*)?")


@dataclass(frozen=True)
class Import:
    name: str
    """Such as `java.util.List` or `java.util.*`."""
    is_static: bool
    node: Node


@dataclass(frozen=True)
class FileScope:
    package: str
    imports: list[Import]
    code: str
    """All but the package, the imports, comments and literals."""
    _source: bytes
    _header_end: int | None
    _code_start: int

    def declares(self, name: str) -> bool:
        """Say whether a type, a type parameter or a variable of the file has a name, and so hides any other meaning."""
        word = re.escape(name)
        as_type = rf"\b(?:class|interface|enum|record|object|trait|typealias)\s+{word}\b"
        before = r"\b(?:class|interface|record)\s+\w+|[;{}]|\b(?:public|protected|private|static|final|default)"
        as_parameter = rf"(?:{before})\s*<[^(){{}};=]*?(?<![\w.])(?<!extends )(?<!& ){word}\s*(?:[,>]|extends\b)"
        as_variable = rf"[\w>\]]\s+(?<!\bnew )(?<!throws )(?<!extends )(?<!instanceof )(?<!implements ){word}\s*[=;,)]"
        return bool(re.search(f"{as_type}|{as_parameter}|{as_variable}", self.code))

    def mentions(self, name: str) -> bool:
        return bool(re.search(rf"(?<![\w.$]){re.escape(name)}(?![\w$])", self.code))

    def added_import(self, statement: str, name: str) -> tuple[int, str]:
        """Return the offset, in characters, and the text that add an import in its alphabetical place."""
        plain = [each for each in self.imports if not each.is_static] or self.imports
        if later := next((each for each in plain if each.name > name and not each.is_static), None):
            offset, text = later.node.start_byte, f"{statement}\n"
        elif plain or self._header_end is not None:
            offset = _content_end(plain[-1].node) if plain else self._header_end or 0
            rest = _REST_OF_LINE.match(self._source, offset)
            offset, text = rest.end() if rest else offset, ("\n" if plain else "\n\n") + statement
        else:
            offset, text = self._code_start, f"{statement}\n\n"
        return len(self._source[:offset].decode(errors="replace")), text


def scope_of(path: str, text: str) -> FileScope:
    outline, source = outline_of(path, text), text.encode(errors="replace")
    nodes = outline.root.named_children if outline.root else []
    headers = [node for node in nodes if node.type in _PACKAGE_NODES]
    imports = [
        Import("".join(re.sub(r"\bas\b", ">", found[2]).split()), bool(found[1]), node)
        for node in nodes
        if node.type in _IMPORT_NODES and (found := _IMPORT.fullmatch(without_comments(text_of(node))))
    ]
    end = max((node.end_byte for node in (*headers, *(each.node for each in imports))), default=0)
    code = _NOT_CODE.sub(" ", source[end:].decode(errors="replace"))
    return FileScope(
        outline.package,
        imports,
        code,
        source,
        _content_end(headers[-1]) if headers else None,
        _code_start(nodes, source),
    )


def _content_end(node: Node) -> int:
    return node.start_byte + len((node.text or b"").rstrip())


def _code_start(nodes: list[Node], source: bytes) -> int:
    """This is below a licence header, and above the Javadoc that touches the first declaration."""
    first = next((node for node in nodes if not node.type.endswith("comment")), None)
    if first is None:
        return len(source) if source.endswith(b"\n") else 0
    above = first.prev_named_sibling
    is_javadoc = above and text_of(above).startswith("/**") and first.start_point[0] - above.end_point[0] <= 1
    is_licence = above and re.search(r"(?i)copyright|licen[sc]e", text_of(above))
    return above.start_byte if above and is_javadoc and not is_licence else first.start_byte
