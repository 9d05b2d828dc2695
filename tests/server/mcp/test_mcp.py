import os

import pytest
from mcp import Client, StdioServerParameters

from support import COUPON, COUPON_REPORT, SHOP, WAYPOST


def agent(project):
    return Client(
        StdioServerParameters(command=WAYPOST[0], args=[*WAYPOST[1:], "mcp"], cwd=project.root, env=dict(os.environ))
    )


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result
    return result.content[0].text


async def test_the_tools_are_read_only_and_the_first_call_waits_for_the_index(shop):
    async with agent(shop) as client:
        text = await call(client, "localize_bug", report=COUPON_REPORT)
        assert text == shop.run("localize", "--brief", "--text", COUPON_REPORT).stdout
        tools = (await client.list_tools()).tools
        assert {tool.name: tool.annotations.read_only_hint for tool in tools} == dict.fromkeys(
            ["localize_bug", "find_components", "check_reuse"], True
        )
        assert tools[0].input_schema["required"] == ["report"]
        assert COUPON not in await call(
            client, "localize_bug", report=COUPON_REPORT, exclude=["Coupon.java"], budget=500
        )
        found = await call(
            client, "find_components", query="read a file into a string", caller=COUPON, **{"in": ["jdk"]}
        )
        assert "static String readString(Path path)" in found
    assert shop.git("status", "--porcelain") == ""


async def test_an_edit_between_two_calls_is_seen(shop):
    async with agent(shop) as client:
        assert "Nothing in the code matches" in await call(client, "localize_bug", report="zeppelin")
        for number in range(5):
            shop.put(
                f"{SHOP}/air/Blimp.java", f"public class Blimp {{ public void inflateZeppelin{number}() {{ go(); }} }}"
            )
            assert f"inflateZeppelin{number}" in await call(client, "localize_bug", report="zeppelin")
        assert "Blimp.inflateZeppelin4" in await call(client, "find_components", query="inflate a zeppelin")
        assert "New methods: 1." in await call(client, "check_reuse")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [("localize_bug", {"report": " "}, "empty"), ("localize_bug", {"report": "x", "secondOpinion": True}, "takes no")],
)
async def test_bad_input_is_an_error_that_names_the_cause(shop, tool, arguments, cause):
    async with agent(shop) as client:
        result = await client.call_tool(tool, arguments)
        assert result.is_error
        assert cause in result.content[0].text
