"""A project of four classes and one stack trace, with the forms that it may arrive in. All are model-written."""

import json
from xml.sax.saxutils import escape

from waypost_model.report.report import Frame

FERRY = """
=== src/main/java/ferry/Kiosk.java
package ferry;
public class Kiosk {
    void press(int seats) {
        new Booking().confirm(seats);
}}
=== src/main/java/ferry/Booking.java
package ferry;
public class Booking {
    void confirm(int seats) {
        new Fare().split(100, seats);
}}
=== src/main/java/ferry/Fare.java
package ferry;
public class Fare {
    int split(int total, int seats) {
        return total / seats;
}}
=== src/main/java/ferry/Tide.java
package ferry;
public class Tide {
    void level(int height) {
        log.info("water level measured at the pier " + height);
}}
"""
FARE = "src/main/java/ferry/Fare.java"
CALLS = [("Fare", "split"), ("Booking", "confirm"), ("Kiosk", "press")]
FRAMES = tuple(Frame("ferry", name, name, method, 4) for name, method in CALLS)
HEADER = "java.lang.ArithmeticException: / by zero"
TRACE = "\n".join([HEADER, *(f"\tat ferry.{name}.{method}({name}.java:4)" for name, method in CALLS)])
WRAPPED = f"""org.example.web.RequestException: Request failed
\tat org.example.web.Dispatcher.handle(Dispatcher.java:88) ~[web-{"1." * 40}jar:1.0]
\tat ferry.Kiosk$$SpringCGLIB$$0.press(<generated>) ~[classes/:na]
\tat jdk.proxy2/jdk.proxy2.$Proxy12.press(Unknown Source)
\tat an.odd.Frame.run(what is this
\tat ferry.Kiosk.press(Kiosk.java:4)
Caused by: {TRACE}
\t... 12 common frames omitted"""

PREFIXES = [
    "",
    "\x1b[31m",
    "> ",
    "2026-03-01T10:00:00.1234567Z ",
    "[ERROR] ",
    "[error] ",
    "    [junit] ",
    "web_1  | ",
    "[pod/ferry-7d9/app] ",
    "Mar 01 10:00:00 host java[123]: ",
    "03-01 10:00:00.123  4242  4242 E AndroidRuntime: ",
    "W/System.err( 4242): ",
    "10:00:00,123 ERROR [stderr] (default task-1) ",
    "INFO   | jvm 1    | 2026/03/01 10:00:00 | ",
]
ENVELOPES = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n"),
    lambda text: f"Request failed\n### Logs\n```text\n{text}\n```\n",
    lambda text: f"Request failed\n{{noformat}}\n{text}\n{{noformat}}",
    lambda text: f"Request failed\n<details><summary>Log</summary>\n\n{escape(text)}\n</details>",
    lambda text: json.dumps({"title": "Request failed", "body": text}),
    lambda text: json.dumps({"title": "Request failed", "trace": text}, indent=2),
    lambda text: json.dumps({"title": "Request failed", "body": "See below", "comments": [{"body": text}]}),
    lambda text: json.dumps({"level": "ERROR", "message": "Request failed", "stack_trace": text}),
    lambda text: json.dumps({"log.level": "ERROR", "message": "Request failed", "error": {"stack_trace": text}}),
    lambda text: "\n".join(json.dumps({"log": f"{line}\n", "stream": "stderr"}) for line in text.split("\n")),
    lambda text: f'<testsuite><testcase name="pays"><error>{_in_xml(text)}</error></testcase></testsuite>',
    lambda text: f"<testcase name='pays'><flakyError><stackTrace>{_in_xml(text)}</stackTrace></flakyError></testcase>",
]
NOISE = [
    "2026-03-01 10:00:00.{n} INFO 42 --- [main] ferry.Tide : water level measured at the pier {n}",
    "10:00:00.{n} [pool-1] DEBUG ferry.Tide - water level measured at the pier {n}",
    "WARN check {n} failed",
    "Downloaded {n} kB",
]


def _in_xml(text):
    return escape(text.replace("\x1b[31m", ""))
