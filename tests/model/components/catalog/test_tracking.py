import random
import shutil
from dataclasses import dataclass, field

import pytest

from support import COUPON, REPOSITORY, SHOP, names
from waypost_server.service.catalog import CatalogParams, list_entries
from waypost_server.service.catalog_edits import CatalogAdd, add
from waypost_server.workspace.catalog_file import CATALOG_FILE

CLIENT = "package {};\npublic class Client {{\n  public void send(String text) {{}}\n}}"
OVERLOADS = "class A {\n  void f(int x) { count(x); }\n  void f(String y) { log.print(y, level); }\n}"
PIPE = """package shop.util;

public class Pipe {
    class Reader {
        void close() {}
    }
    class Writer {
        void close() {}
    }
    public <T> void put(java.util.Map<String, T> all, int... sizes) {}
    public void put(String one) {}
}
"""


def add_entry(project, location, **params):
    return add(project.session(), CatalogAdd(location, **params))


def places(project):
    entries = list_entries(project.session(), CatalogParams()).entries
    return ["missing" if entry.missing else entry.location for entry in entries]


@pytest.mark.parametrize(
    ("edited", "expected"),
    [
        ("\n" + OVERLOADS.replace("y", "label"), "A.java:4"),
        (OVERLOADS.replace("level", "other"), "A.java:3"),
        (OVERLOADS.replace("f(String", "g(String"), "A.java:3"),
        (OVERLOADS.replace("String", "CharSequence"), "A.java:3"),
        (OVERLOADS.replace("{ log.", "{ g(y); }\n void g(String y) { log."), "A.java:3"),
        (OVERLOADS.replace("f(String y) { log.print", "g(String y) { other"), "missing"),
        (OVERLOADS.replace("  void f(String", "  void f(String z) { other(); }\n  void g(String"), "missing"),
        ("class A {\n  void f(int x) {}\n  class B { void f(String y) {} }\n}", "missing"),
    ],
    ids=["parameter renamed", "edited", "renamed", "retyped", "extracted", "replaced", "name taken over", "deleted"],
)
@pytest.mark.parametrize("header", [None, "location\n"], ids=["standard columns", "one column"])
def test_an_entry_is_at_its_own_overload_or_missing(project, edited, expected, header):
    if header:
        project.put(CATALOG_FILE, header)
    project.put("A.java", OVERLOADS)
    add_entry(project, "A.java:3")
    project.put("A.java", edited)
    assert places(project) == [expected]


@pytest.mark.parametrize("gone", ["sparse checkout", "deleted", "deleted and committed"])
def test_a_namesake_does_not_inherit_an_entry_and_no_other_command_rewrites_it(project, gone):
    for package in ("billing.pay", "mail.smtp"):
        project.put(f"{package.replace('.', '/')}/Client.java", CLIENT.format(package))
    project.commit("Start")
    add_entry(project, "billing/pay/Client.java:3")
    stored = (project.root / CATALOG_FILE).read_bytes()
    if gone == "sparse checkout":
        project.git("sparse-checkout", "set", "mail", ".waypost")
    else:
        shutil.rmtree(project.root / "billing")
    if gone == "deleted and committed":
        project.commit("Drop billing")
    add_entry(project, "https://example.com/other.rb")
    assert places(project) == ["missing", "https://example.com/other.rb"]
    assert (project.root / CATALOG_FILE).read_bytes().startswith(stored)
    assert "catalog" not in [found.origin for found in project.find("client send") if "send" in found.name]


@pytest.mark.parametrize("told_git", ["nothing", "staged", "committed", "there is no git"])
def test_a_renamed_class_in_a_new_package_is_followed_and_imported_by_its_new_name(shop, told_git):
    add_entry(shop, f"{COUPON}:8")
    text = (shop.root / COUPON).read_text().replace("Coupon", "Voucher").replace("shop.checkout", "shop.gifts")
    (shop.root / COUPON).unlink()
    shop.put(f"{SHOP}/gifts/Voucher.java", text if told_git == "there is no git" else text.replace("!today", "today"))
    match told_git:
        case "staged":
            shop.git("add", "-A")
        case "committed":
            shop.commit("Rename")
        case "there is no git":
            shutil.rmtree(shop.root / ".git")
    found = shop.find("is expired")[0]
    assert (found.origin, found.call.import_name) == ("catalog", "shop.gifts.Voucher")
    assert found.uri.endswith("gifts/Voucher.java")


def test_a_missing_entry_is_not_offered(shop):
    add_entry(shop, f"{COUPON}:8", name="lateness", summary="Knows about zeppelins")
    assert "lateness" in names(shop.find("zeppelins"))
    shop.put(COUPON, "package shop.checkout; public class Coupon {}")
    assert "lateness" not in names(shop.find("zeppelins"))


def test_a_catalog_of_version_0_3_0_opens_whole_and_is_followed(shop):
    stored = (REPOSITORY / "tests/fixtures/catalog-0.3.0.csv").read_bytes()
    pipe, texts = f"{SHOP}/util/Pipe.java", f"{SHOP}/util/Texts.java"
    for path, content in {CATALOG_FILE: stored, pipe: PIPE, "tools/dedupe.py": ""}.items():
        shop.put(path, content)
    entries = shop.json("catalog", "list")["entries"]
    assert [(entry["name"], entry["location"], entry["missing"]) for entry in entries] == [
        ("shop.checkout.Coupon.isExpired", f"{COUPON}:8", False),
        ("flusher", f"{pipe}:8", False),
        ("shop.util.Pipe.put", f"{pipe}:10", False),
        ("shop.util.Texts", f"{texts}:4", False),
        ("Short label", f"{texts}:6", False),
        ("dedupe.py", "tools/dedupe.py", False),
        ("iban.rb", "https://example.com/iban.rb", False),
    ]
    assert (entries[0]["facets"]["domain"], entries[5]["summary"]) == ("Café", "=Drops repeated rows, fast")
    shop.put(pipe, "\n" + PIPE.replace("all", "every").replace("class Writer", "class Other"))
    shop.put(texts, "\n" + (shop.root / texts).read_text().replace("maxLength", "most"))
    assert places(shop)[1:5] == ["missing", f"{pipe}:11", f"{texts}:5", f"{texts}:7"]
    assert (shop.root / CATALOG_FILE).read_bytes() == stored


def test_a_row_written_by_hand_follows_its_name_or_else_keeps_its_line(project):
    project.put("A.java", "package p;\n\nclass A {\n  void f() {}\n}")
    project.put(CATALOG_FILE, "name,location\np.A.f,A.java:2\np.A.gone,A.java:4\nOur helper,A.java:2\n,B.java:1\n")
    assert places(project) == ["A.java:4", "missing", "A.java:2", "missing"]


@dataclass
class Method:
    """Its number stands in a comment, which tells the test whose method it is and tells Waypost nothing."""

    number: int
    name: str
    types: str
    body: str
    parameter: str = "x"


@dataclass
class Class:
    package: str
    name: str
    methods: list = field(default_factory=list)
    blank_lines: int = 0
    past_headers: set = field(default_factory=set)

    @property
    def path(self):
        return f"{self.package}/{self.name}.java"

    @property
    def text(self):
        members = (
            f"  int {m.name}({m.types} {m.parameter}) {{ {m.body.replace('#', m.parameter)} }} // {m.number}\n"
            for m in self.methods
        )
        return f"package {self.package};\n" + "\n" * self.blank_lines + f"class {self.name} {{\n{''.join(members)}}}\n"


class Evolution:
    """Random changes to a few classes that are full of overloads, namesakes and equal bodies."""

    def __init__(self, project, seed):
        self.project, self.random, self.classes, self.made = project, random.Random(seed), [], 0
        for package, name in [("a", "Client"), ("b", "Client"), ("a", "Server"), ("c", "Pool")]:
            headers = self.random.sample([(n, t) for n in ("send", "open") for t in ("int", "String", "long")], 3)
            self.classes.append(
                Class(package, name, [Method(self.fresh(), *header, self.body()) for header in headers])
            )
        self.write()

    def fresh(self):
        self.made += 1
        return self.made

    def body(self):
        return self.random.choice(
            ["return 0;", "return pool.take(#, 1);", *[f"return step{self.fresh()}(#, limit);"] * 3]
        )

    def change(self):
        """A new name is never one that was in use: a method that takes over a name and its types is that method."""
        owner, other = self.random.choices(self.classes, k=2)
        method = self.random.choice(owner.methods or [Method(0, "", "", "")])
        match self.random.randrange(11):
            case 0:
                method.body = self.body() + f" /* edited */ step{self.fresh()}();"
            case 1:
                method.name = f"name{self.fresh()}"
            case 2:
                method.parameter = f"p{self.fresh()}"
            case 3:
                method.types = f"Type{self.fresh()}"
            case 4 | 5 if method.number:
                owner.methods.remove(method)
                if self.random.random() < 0.5 and (method.name, method.types) not in other.past_headers:
                    other.methods.append(method)
            case 6:
                owner.blank_lines += 1
                self.random.shuffle(owner.methods)
            case 7:
                owner.name = f"Class{self.fresh()}"
            case 8:
                owner.package = f"p{self.fresh()}"
            case 9 if len(self.classes) > 2:
                self.classes.remove(owner)
            case 10:
                owner.methods.append(Method(self.fresh(), f"name{self.fresh()}", "int", "return 0;"))
        self.write()

    def write(self):
        for file in self.project.root.glob("*/*.java"):
            file.unlink()
        for each in self.classes:
            self.project.put(each.path, each.text)
            each.past_headers.update((method.name, method.types) for method in each.methods)

    def locations(self):
        return {
            method.number: f"{each.path}:{each.blank_lines + 3 + place}"
            for each in self.classes
            for place, method in enumerate(each.methods)
        }


@pytest.mark.parametrize("seed", range(12))
def test_after_any_changes_each_entry_is_at_its_own_method_or_missing(project, seed):
    code = Evolution(project, seed)
    project.commit("Start")
    numbers = list(code.locations())
    for location in code.locations().values():
        add_entry(project, location)
    followed = existing = 0
    for _ in range(12):
        code.change()
        if code.random.random() < 0.4:
            project.commit("Change")
        truth = code.locations()
        for number, place in zip(numbers, places(project), strict=True):
            assert place in (truth.get(number), "missing")
            followed, existing = followed + (place != "missing"), existing + (number in truth)
    assert followed > 0.6 * existing


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("int max(int a, int b) { return Math.max(a, b); }", "int min(int a, int b) { return Math.min(a, b); }"),
        ('String home() { return base("/a/b"); }', 'String away() { return base("a/b/"); }'),
        ("class In { void run() { read(a, b); } }", "class Out { void run() { write(c, d); } }"),
    ],
    ids=["delegates", "literals", "nested classes"],
)
def test_a_deleted_declaration_does_not_move_to_one_that_only_looks_alike(project, before, after):
    project.put("A.java", f"class A {{\n{before}\n}}")
    add_entry(project, "A.java:2")
    project.put("A.java", f"class A {{\n{after}\n}}")
    assert places(project) == ["missing"]


def test_a_new_file_of_the_same_pattern_is_no_rename(project):
    dao = "class {0}Dao {{\n{0} find(long id) {{\nreturn db.find({0}.class, id);\n}}\n"
    dao += "void save({0} it) {{ db.save(it); }}\n}}"
    project.put("UserDao.java", dao.format("User"))
    add_entry(project, "UserDao.java:2")
    project.commit("Start")
    (project.root / "UserDao.java").unlink()
    project.put("OrderDao.java", dao.format("Order"))
    assert places(project) == ["missing"]
