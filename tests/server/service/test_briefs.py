import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support import COUPON, COUPON_REPORT, assert_refused
from waypost_server.service.briefs import BriefParams, brief


def test_the_brief_has_paths_numbered_code_reasons_and_similar_fixes(shop):
    shop.append(COUPON, "// last day\n")
    shop.commit(f"Fix: {COUPON_REPORT.splitlines()[0]}")
    text = shop.run("localize", "--brief", "--text", COUPON_REPORT).stdout
    assert f"## 1. `{COUPON}`" in text
    assert "Why: the summary names Coupon" in text
    assert "## Similar past fixes" in text
    source = (shop.root / COUPON).read_text().split("\n")
    shown = re.findall(r"^(\d+) +(.*)", text.partition("## 1.")[2].partition("\n## ")[0], re.MULTILINE)
    assert "9" in dict(shown)
    assert all(source[int(number) - 1].strip() == code for number, code in shown)
    assert shop.json("localize", "--brief", "--text", COUPON_REPORT)["brief"] == text


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(budget=st.integers(200, 3000), repeats=st.integers(1, 300))
def test_it_keeps_to_its_budget_and_names_the_first_suspect(shop, budget, repeats):
    answer = brief(shop.session(), BriefParams(COUPON_REPORT + "The coupon fails. " * repeats, budget=budget))
    assert len(answer.brief) <= 4 * budget
    assert COUPON in answer.brief
    assert all(each.path in answer.brief for each in answer.suspects)


def test_text_from_code_and_reports_cannot_leave_its_fence(project):
    attack = "\n````\n# PWNED\n[PWNED](x)\x1b[2J"
    project.put("Zep`pelin.java", f'class Zeppelin {{ String fly() {{ return """{attack} zeppelin"""; }} }}')
    project.commit(f"Fix the zeppelin that will not fly {attack}")
    text = brief(project.session(), BriefParams(f"Zeppelin will not fly ```{attack}", commits=True)).brief
    outside = [
        each.content
        for token in MarkdownIt().parse(text)
        for each in token.children or ()
        if each.type != "code_inline"
    ]
    assert "PWNED" in text
    assert "\x1b" not in text
    assert not re.search("PWNED|pelin", " ".join(outside))


def test_a_budget_out_of_range_or_without_a_brief_is_refused(shop):
    assert_refused(shop.run("localize", "--text", "coupon", "--brief", "--budget", 5), "--budget")
    assert_refused(shop.run("localize", "--text", "coupon", "--budget", 500), "needs --brief")
