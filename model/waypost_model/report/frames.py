"""The ways in which a stack frame is printed, in any language of the JVM."""

import re
from collections.abc import Iterator

from waypost_model.languages import LANGUAGES, language_of
from waypost_model.languages.paths import file_stem
from waypost_model.report.report import Frame

_NAME = r"[\w$./@<>+-]"
_JAR = r"(?:\ ?~?\[[^\]\n]{0,300}\])?"
_FILE = r"(?:[^()\n]{0,300}[/\\])?(?P<file>[\w$-]{1,200}+(?:\.gradle)?\.(?:java|kts?|scala|groovy|gradle|clj[cs]?|aj))"
_POSITION = rf"""\ {{0,3}}(?:
    {_FILE}(?::\ ?(?P<line>-?\d{{1,7}})|\((?:Inlined\ )?Compiled\ Code\)|:\d+\(Compiled\ Code\))?
  | [Uu]nknown\ [Ss]ource(?::\d+)? | (?:[^()\n]{{0,100}}/)?Native\ [Mm]ethod | SourceFile(?::\d+)? | :\d+ | <generated>
)\ {{0,3}}"""
_WHOLE_LINE = re.compile(rf"\s*at\ +(?P<name>[^()\n]{{3,400}}+)\({_POSITION}\){_JAR}\s*", re.VERBOSE)
_WITHIN_LINE = re.compile(
    rf"""(?<!{_NAME})(?:at\s++)?(?P<name>{_NAME}{{3,400}}+)
        (?:\([\w\s,.<>\[\]$]{{0,300}}+\)(?=\ \())?                 # VS Code's debugger prints the parameters too
        \ ?\({_POSITION}\){_JAR}""",
    re.VERBOSE,
)
_HAS_POSITION = re.compile(r"\.(?:java|kt|scala|groovy|gradle|clj|aj)|Source|[Mm]ethod\)|\(:\d|<generated>| source")
_INTELLIJ = re.compile(
    r"\W*+(?P<method>[\w$<>-]++)(?:\([^()]*\))?:(?P<line>-?\d{1,7}), (?P<class>[\w$]++) \((?P<package>[\w.$/]*)\)"
)
_ECLIPSE = re.compile(
    r"(?<![\w$.])(?P<class>[\w$.]++(?:<[^()]*?>)?(?:\((?P<declaring>[\w$.]++)(?:<[^()]*>)?\))?\.?[\w$<>]*+)"
    r"\([^()]*\) line: (?:(?P<line>\d{1,7})|not available(?: \[native method\])?)"
)
_TYPE_ARGUMENTS = re.compile(r"(?<=\w)<[^()]*?>(?=[.(])")
_GENERATED_CLASS = re.compile(r"\$\$(?!anon|special)\w|\$Proxy\d|\$MockitoMock\$|\$HibernateProxy\$|_ClientProxy$")


def split_frames(line: str) -> Iterator[str | Frame | None]:
    """Yield a line's frames and the texts around them, in order. None is a frame of a class that has no source."""
    end = 0
    for found, frame in _frames_in(line):
        if text := line[end : found.start()].strip():
            yield text
        yield frame
        end = found.end()
    if text := line[end:].strip() if end else line:
        yield text


def _frames_in(line: str) -> Iterator[tuple[re.Match[str], Frame | None]]:
    if "(" not in line:
        return
    if _HAS_POSITION.search(line):
        whole = _WHOLE_LINE.fullmatch(line)
        for found in [whole] if whole else _WITHIN_LINE.finditer(line):
            if "." in found["name"]:
                yield found, _frame(_without_module(found["name"].strip()), found["file"], found["line"])
    elif ") line: " in line:
        for found in _ECLIPSE.finditer(line):
            name = _TYPE_ARGUMENTS.sub("", found["class"])
            name = f"{found['declaring']}.{name.rpartition('.')[2]}" if found["declaring"] else name
            yield found, _frame(name, None, found["line"], is_qualified=name.count(".") > 1)
    elif debugger := _INTELLIJ.match(line):
        name = f"{debugger['package']}.{debugger['class']}.{debugger['method']}".lstrip(".")
        yield debugger, _frame(name, None, debugger["line"])


def _without_module(name: str) -> str:
    """HotSpot puts a class loader and a module before the class, as in `app//`. OpenJ9 writes packages with `/`."""
    before, _, after = name.rpartition("/")
    is_package = after.count(".") == 1 and before.replace("/", "").isalnum() and "//" not in name
    return name.replace("/", ".") if is_package else name if "$$Lambda" in before else after


def _frame(name: str, file: str | None, line: str | None, is_qualified: bool = True) -> Frame | None:
    qualified_class, _, method = name.rpartition(".")
    package, _, class_name = qualified_class.rpartition(".")
    if not class_name or _GENERATED_CLASS.search(qualified_class):
        return None
    language = language_of(file or "") or LANGUAGES[0]
    return Frame(
        package if is_qualified else None,
        file_stem(file) if file else class_name.partition("$")[0],
        class_name,
        language.method_in_frame(class_name, method),
        int(line) if line and int(line) > 0 else None,
    )
