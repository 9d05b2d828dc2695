"""The projects of a Gradle build, with the dependencies and platforms that its scripts declare for each."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache

from waypost_model.languages.paths import file_name, folder_of
from waypost_server.workspace.classpath.dependencies import NOT_ON_DISK, Dependency, Module, Name, Scope
from waypost_server.workspace.classpath.gradle_notation import Notation
from waypost_server.workspace.classpath.gradle_scripts import Statement, assignments_in, statements_in, strings_in
from waypost_server.workspace.classpath.poms import Poms

BUILD_SCRIPTS = ("build.gradle", "build.gradle.kts")
SETTINGS_SCRIPTS = ("settings.gradle", "settings.gradle.kts")
PROJECT = "project "
"""The group of a dependency on another project, whose folder is the artifact."""

_DECLARATION = re.compile(r"""(?:add ?\( ?)?["']?(\w+)["']?,?[ (](.*)""")
_COMPILED_AGAINST = re.compile(
    r"(?:^|(?<=[a-z])(?=[A-Z]))(?i:(api|compile|compileOnlyApi)|implementation|compileOnly|provided(?:Compile)?|optional)$"
)
_ALL_CONFIGURATIONS = re.compile(r"^[\w.]+\*?\.(?=exclude)")
_PROPERTY = re.compile(r"^[ \t]*([\w.-]+)[ \t]*[=:][ \t]*(\S+)", re.MULTILINE)
_LOCKED = re.compile(r"^([^#:\s]+):([^:\s]+):([^=\s]+)=(.*[cC]ompileClasspath.*)", re.MULTILINE)
_PLUGIN = re.compile(
    r"""(?:id|apply plugin:|apply ?\(plugin =|(kotlin))[ (]*["']([\w.-]+)["']\)?(?: version[ (]*["']?([^"')\s]+))?"""
)
_LOGIC_FOLDER = re.compile(r"(?:^|/)(?:buildSrc|build-logic)/")
_SPRING_BOOT, _SPRING_MANAGEMENT = "org.springframework.boot", "io.spring.dependency-management"


class GradleBuild:
    def __init__(self, root: str, texts: Mapping[str, str], poms: Poms) -> None:
        """`root` is the folder of its settings, and `texts` are the workspace's build files by path."""
        self._root, self._texts, self._poms = root, texts, poms
        self._statements = cache(lambda path: list(statements_in(texts.get(path, ""))))
        self._assignments = cache(lambda path: list(assignments_in(texts.get(path, ""))))
        own = [path for path in texts if _is_under(root, path)]
        self._shared = [p for p in own if p.endswith((".gradle", ".kts", ".kt")) and file_name(p) not in BUILD_SCRIPTS]
        self._catalogs = Notation()
        for path in (path for path in own if path.endswith(".versions.toml") and not _LOGIC_FOLDER.search(path)):
            self._catalogs.read_catalog(file_name(path).partition(".")[0], texts[path])

    def included_folders(self) -> set[str]:
        statements = [each for name in SETTINGS_SCRIPTS for each in self._statements(posixpath.join(self._root, name))]
        includes = (each.text for each in statements if re.match(r"include[ (]", each.text))
        return {self._folder_of_project(name) for text in includes for name in strings_in(text)}

    def module(self, folder: str) -> Module:
        notation, statements = self._notation(folder), list(self._statements_for(folder))
        plugins = self._plugins(statements, notation)
        notation.versions.setdefault(
            "kotlin", next((v for p, v in plugins.items() if "jetbrains.kotlin" in p and v), "$")
        )
        declared = _Declarations(notation, self._poms)
        if plugins.get(_SPRING_BOOT):
            notation.define("BOM_COORDINATES", f"{_SPRING_BOOT}:spring-boot-dependencies:{plugins[_SPRING_BOOT]}")
            if _SPRING_MANAGEMENT in plugins:
                declared.import_bom("BOM_COORDINATES", is_enforced=True)
        for statement in statements:
            declared.read(statement)
        locked = _LOCKED.findall(self._texts.get(posixpath.join(folder, "gradle.lockfile"), ""))
        declared.managed |= {(group, name): Dependency(group, name, version) for group, name, version, _ in locked}
        dependencies = [
            each._replace(
                artifact=self._folder_of_project(each.artifact) if each.group == PROJECT else each.artifact,
                version=declared.managed.get(each.name, each).version if locked or not each.version else each.version,
                exclusions=each.exclusions | declared.excluded,
            )
            for each in declared.dependencies
        ]
        return Module(
            folder, dependencies, declared.managed, declared.least_versions, declared.files, declared.problems
        )

    def _ancestors(self, folder: str) -> list[str]:
        """From the root down to the folder itself."""
        return [self._root] if folder in (self._root, "") else [*self._ancestors(folder_of(folder)), folder]

    def _scripts(self, folder: str) -> list[str]:
        return [path for name in BUILD_SCRIPTS if (path := posixpath.join(folder, name)) in self._texts]

    def _notation(self, folder: str) -> Notation:
        notation, ancestors = Notation(catalogs=self._catalogs.catalogs), self._ancestors(folder)
        notation.versions |= self._catalogs.versions
        properties = [_PROPERTY.findall(self._texts.get(posixpath.join(a, "gradle.properties"), "")) for a in ancestors]
        scripts = [self._assignments(path) for each in ancestors for path in self._scripts(each)]
        for name, value in (
            pair for part in (*map(self._assignments, self._shared), *properties, *scripts) for pair in part
        ):
            notation.define(name, value)
        return notation

    def _statements_for(self, folder: str) -> Iterator[Statement]:
        """Yield those of its own script, those that the scripts above apply to it, and those of what they include."""
        for ancestor in self._ancestors(folder):
            for path in self._scripts(ancestor):
                statements = (each for each in self._statements(path) if self._applies(each, ancestor, folder))
                yield from self._with_included(list(statements), {path})

    def _applies(self, statement: Statement, script_folder: str, folder: str) -> bool:
        for block in statement.blocks:
            if block.startswith("project(") and (names := strings_in(block)):
                return self._folder_of_project(names[0]) == folder
        if "allprojects" in statement.blocks or (statement.blocks == ("plugins",) and "apply false" in statement.text):
            return True
        return (script_folder != folder) == any("subprojects" in block for block in statement.blocks)

    def _with_included(self, statements: list[Statement], seen: set[str]) -> Iterator[Statement]:
        for statement in statements:
            yield statement
            if statement.text.startswith(("id", "apply")) and (names := strings_in(statement.text)):
                wanted = file_name(names[0])
                for path in self._shared:
                    if file_name(path) in (wanted, f"{wanted}.gradle", f"{wanted}.gradle.kts") and path not in seen:
                        yield from self._with_included(self._statements(path), seen | {path})

    def _plugins(self, statements: list[Statement], notation: Notation) -> dict[str, str]:
        """Return each plugin's version, or an empty string."""
        plugins: dict[str, str] = {}
        settings = [each for name in SETTINGS_SCRIPTS for each in self._statements(posixpath.join(self._root, name))]
        for text in (each.text for each in [*settings, *statements]):
            name = version = ""
            if found := _PLUGIN.match(text):
                name, version = "org.jetbrains.kotlin." * bool(found[1]) + found[2], found[3] or ""
            elif text.startswith("alias"):
                name, _, version = notation.catalogs.get(text[5:].strip(" (").partition(")")[0], [""])[0].partition(":")
            plugins[name] = notation.expanded("$" * version[:1].isalpha() + version) or plugins.get(name, "")
        return plugins

    def _folder_of_project(self, name: str) -> str:
        return posixpath.join(self._root, name.strip(":").replace(":", "/")).rstrip("/")


class _Declarations:
    """What the statements of one project add up to."""

    def __init__(self, notation: Notation, poms: Poms) -> None:
        self.dependencies: list[Dependency] = []
        self.managed: dict[Name, Dependency] = {}
        self.least_versions: dict[Name, str] = {}
        self.excluded: set[Name] = set()
        self.files: list[str] = []
        self.problems: dict[str, str] = {}
        self._notation, self._poms, self._last_count = notation, poms, 0

    def read(self, statement: Statement) -> None:
        blocks, found = statement.blocks, _DECLARATION.fullmatch(_ALL_CONFIGURATIONS.sub("", statement.text))
        if "buildscript" in blocks or not found:
            return
        verb, arguments = found.groups()
        if verb == "mavenBom":
            self.import_bom(arguments, is_enforced=True)
        elif verb == "exclude":
            self._exclude(arguments, is_everywhere="dependencies" not in blocks)
        elif "dependencyManagement" in blocks:
            self.managed |= {each.name: each for each in self._notation.dependencies(arguments)}
        elif "dependencies" in blocks:
            self._last_count = len(self.dependencies)
            if kind := _COMPILED_AGAINST.search(verb):
                scope = Scope.TEST if "test" in verb.lower() else Scope.COMPILE if kind[1] else Scope.PROVIDED
                self._declare(arguments, scope, is_constraint="constraints" in blocks)

    def import_bom(self, arguments: str, is_enforced: bool) -> None:
        for bom in self._notation.dependencies(arguments):
            if (pom := self._poms.of(bom.group, bom.artifact, bom.version)) is None:
                self.problems[str(bom)] = f"this BOM is {NOT_ON_DISK}"
            elif is_enforced:
                self.managed |= {name: each._replace(scope=None) for name, each in pom.managed.items()}
            else:
                self.least_versions |= {name: each.version for name, each in pom.managed.items()}

    def _declare(self, arguments: str, scope: Scope, is_constraint: bool) -> None:
        if project := re.search(r"\bproject ?\(|\bprojects\.([\w.]+)", arguments):
            name = re.sub("[A-Z]", lambda c: f"-{c[0].lower()}", project[1] or "").replace(".", ":")
            self.dependencies.append(Dependency(PROJECT, name or "".join(strings_in(arguments)[:1]), "1", scope, ""))
        elif re.search(r"\bfile(?:s|Tree) ?\(", arguments):
            self.files += [name for name in strings_in(arguments) if "*" not in name and name not in ("dir", "include")]
        elif re.search(r"\b(?:platform|enforcedPlatform) ?\(", arguments):
            self.import_bom(arguments, is_enforced="enforced" in arguments)
        elif not (named := list(self._notation.dependencies(arguments))):
            self.problems[(arguments[:-1] if arguments.count(")") > arguments.count("(") else arguments)[:100]] = (
                "the script computes it, and is not run"
            )
        elif is_constraint:
            self.least_versions |= {each.name: each.version for each in named}
        else:
            self.dependencies += [each._replace(scope=scope) for each in named]

    def _exclude(self, arguments: str, is_everywhere: bool) -> None:
        named = self._notation.named_arguments(arguments) or dict(
            zip(("group", "module"), strings_in(arguments), strict=False)
        )
        name = named.get("group", "*"), named.get("module", "*")
        if named and is_everywhere:
            self.excluded.add(name)
        elif named:
            latest = self.dependencies[self._last_count :]
            self.dependencies[self._last_count :] = [d._replace(exclusions=d.exclusions | {name}) for d in latest]


def gradle_modules(texts: Mapping[str, str], poms: Poms) -> dict[str, Module]:
    """A script belongs to the build of the nearest settings above it."""
    scripts = [path for path in texts if not _LOGIC_FOLDER.search(path)]
    roots = sorted({folder_of(path) for path in scripts if file_name(path) in SETTINGS_SCRIPTS}, key=len, reverse=True)
    folders: dict[str, set[str]] = {root: set() for root in roots}
    for path in (path for path in scripts if file_name(path) in BUILD_SCRIPTS):
        folders.setdefault(next((r for r in roots if _is_under(r, path)), folder_of(path)), set()).add(folder_of(path))
    builds = ((GradleBuild(root, texts, poms), own) for root, own in folders.items())
    return {folder: build.module(folder) for build, own in builds for folder in sorted(own | build.included_folders())}


def _is_under(folder: str, path: str) -> bool:
    return not folder or path.startswith(f"{folder}/")
