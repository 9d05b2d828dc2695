"""What a file is for, as far as its path shows: code, a build file or a resource; production, a test or a sample."""

import re
from enum import IntEnum

from waypost_model.languages import CODE_SUFFIXES, is_code, language_of
from waypost_model.languages.bundles import is_translation
from waypost_model.languages.paths import file_name, file_stem


class FileKind(IntEnum):
    CODE = 0
    BUILD = 1
    RESOURCE = 2


class Role(IntEnum):
    PRODUCTION = 0
    SAMPLE = 1
    TEST = 2
    TEST_DATA = 3
    GENERATED = 4
    """This is also the role of vendored code. Neither is where a fix belongs."""


_BUILD_SUFFIXES = (".gradle", ".kts", ".sbt", ".bazel", ".bzl", ".toml", ".pro", ".bnd", ".MF")
_BUILD_NAMES = ("pom.xml", "build.xml", "gradle.properties", "gradle-wrapper.properties", "build.properties")
_RESOURCE_SUFFIXES = (
    *(
        ".xml",
        ".fxml",
        ".xsd",
        ".xsl",
        ".xslt",
        ".yml",
        ".yaml",
        ".properties",
        ".conf",
        ".json",
        ".sql",
        ".css",
        ".scss",
    ),
    *(".less", ".html", ".xhtml", ".jsp", ".jspx", ".ftl", ".ftlh", ".vm", ".mustache", ".hbs", ".jte", ".peb"),
    *(".proto", ".avsc", ".graphql", ".graphqls", ".g4", ".jj", ".factories", ".imports"),
)
RANKED_SUFFIXES = (*CODE_SUFFIXES, *_BUILD_SUFFIXES, *_RESOURCE_SUFFIXES)
RANKED_PATHSPECS = tuple(f"*{suffix}" for suffix in RANKED_SUFFIXES)

_MAIN_FOLDER = re.compile(r"src/(?:main|[a-z]\w*Main)/")
_TEST_FOLDER = re.compile(
    r"(?:^|[/._-])(?:tests?\d*|testFixtures|testdata|testsrc)(?:[/._ -])|[a-z ]Tests?/|src/(?:it|test\w+|\w+Tests?)/"
)
_TEST_DATA_FOLDER = re.compile(r"(?i)(?:^|/)(?:resources[\w-]*|test[-_]?data|fixtures?)/")
_TEST_AFFIX = re.compile(r"^Test(?=[A-Z])|(?:Tests?|TestCase|IT|Spec|Suite)$")
_SAMPLE_FOLDER = re.compile(r"(?i)(?:^|[/._-])(?:examples?|samples?|demos?|snippets|benchmarks?|jmh)(?:[/._-]|$)")
_VENDORED_FOLDER = re.compile(r"(?i)(?:^|/)(?:vendor(?:ed)?|third[-_]?party|generated(?:-\w+)?|webjars)(?:/|$)")
_PACKAGE_ROOT = re.compile(r"(?:^|/)(?:java|kotlin|scala|groovy|com|org|net|io)/")
_DOCUMENTATION = re.compile(
    r"(?i)(?:^|/)(?:x?docs?|documentation|site|website|javadoc|doc-files|about_files)/"
    r"|(?:^|/)(?:change(?:s|log)|release[-_]?notes|readme|licen[sc]e|about|package|overview|\w*notes\w*)\.(?:xml|html)$"
)
_DOCUMENTATION_SUFFIXES = (".md", ".mdx", ".adoc", ".rst", ".txt")
_TOOL_FOLDER = re.compile(r"(?:^|/)\.(?!github/workflows/|mvn/)[^/]+/")
_MINIFIED_OR_LOCK = re.compile(r"\.min\.\w+$|[-.]lock\.\w+$")
_ANDROID_TRANSLATION = re.compile(r"/values-(?:[a-z]{2,3}(?:-r[A-Z]{2})?|b\+[\w+]+)/")


def is_ranked(path: str) -> bool:
    return is_code(path) or (path.endswith(RANKED_SUFFIXES) and not _why_left_out(path))


def unranked_kind(path: str) -> str:
    """Name the kind of a file that is not ranked, as `status` counts them."""
    if path.endswith(_DOCUMENTATION_SUFFIXES):
        return "documentation"
    name = file_name(path)
    return _why_left_out(path) or (name[name.rfind(".") :].lower() if "." in name[1:] else "other")


def kind_of(path: str) -> FileKind:
    if is_code(path):
        return FileKind.CODE
    return FileKind.BUILD if path.endswith(_BUILD_SUFFIXES) or file_name(path) in _BUILD_NAMES else FileKind.RESOURCE


def role_of(path: str) -> Role:
    """A package may be called `example` or `vendor`, so only the folders above the packages are asked about those."""
    if is_test(path):
        return Role.TEST_DATA if _TEST_DATA_FOLDER.search(_above_packages(path) + "/") else Role.TEST
    above = _above_packages(path)
    if _VENDORED_FOLDER.search(above):
        return Role.GENERATED
    return Role.SAMPLE if _SAMPLE_FOLDER.search(above) else Role.PRODUCTION


def is_test(path: str) -> bool:
    if _MAIN_FOLDER.search(path):
        return bool(re.search(r"src/(?:test|it)/.*src/main/", path))  # a project that a test builds
    language = language_of(path)
    return bool(_TEST_FOLDER.search(path) or (language and language.test_name.search(file_stem(path))))


def tested_class(stem: str) -> str:
    """Return `Parser` for `ParserTest`, for `TestParser`, and for `Parser` itself."""
    return _TEST_AFFIX.sub("", stem)


def _above_packages(path: str) -> str:
    root = _PACKAGE_ROOT.search(path)
    return path[: root.start()] if root else path.rpartition("/")[0]


def _why_left_out(path: str) -> str:
    """This is for files other than code. The answer is empty if nothing speaks against the file."""
    if is_test(path):
        return "test data"
    if _DOCUMENTATION.search(path) and "/resources/" not in path:
        return "documentation"
    if is_translation(path) or _ANDROID_TRANSLATION.search(path):
        return "translations"
    if _MINIFIED_OR_LOCK.search(path) or _VENDORED_FOLDER.search(_above_packages(path)):
        return "generated or vendored"
    return "tool settings" if _TOOL_FOLDER.search(path) else ""
