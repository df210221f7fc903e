"""The site's speed: from a slider's move to the new picture, over the lessons.

    python bench/site.py

It works in this copy of the course, on the reference answers. Each slider is moved to seven places
across its range, over one connection as a browser does. The time runs from the request to the last
byte of the pictures; the browser tests print what a browser adds to it.
"""

import http.client
import json
import subprocess
import time
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from timing import ROOT

PLACES = 7


def post(connection: http.client.HTTPConnection, path: str, body: dict[str, float]) -> Any:
    connection.request("POST", path, json.dumps(body).encode())
    response = connection.getresponse()
    text = response.read().decode()
    if response.status != 200:
        raise SystemExit(f"{path} {body}: {text}")
    return json.loads(text)


def places(slider: dict[str, Any]) -> list[float]:
    low, high = slider["low"], slider["high"]
    shares = [i / (PLACES - 1) for i in range(1, PLACES - 1)]
    if slider["logarithmic"]:
        inner = [low * (high / low) ** share for share in shares]
    else:
        inner = [low + (high - low) * share for share in shares]
    return [low, *(round(value) if slider["whole"] else value for value in inner), high]


def moves(connection: http.client.HTTPConnection, lesson: str) -> list[tuple[float, str]]:
    """The milliseconds that each move takes, and what it sets."""
    timed = []
    for slider in post(connection, f"/lessons/{lesson}/sliders", {})["sliders"]:
        for value in places(slider):
            setting = f"{slider['name']}={value:.3g}"
            start = time.perf_counter()
            html = post(connection, f"/lessons/{lesson}/run", {slider["name"]: value})
            timed.append((1000 * (time.perf_counter() - start), setting))
            if "<svg" not in html or "did not get to its end" in html:
                print(f"{lesson} FAILS at {setting}: {html[:200]}")
    return timed


def main() -> None:
    command = ["cargo", "xtask", "play", "--solutions", "--no-open", "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address = urlsplit(server.stdout.readline().split()[-1]).netloc
            connection = http.client.HTTPConnection(address)
            medians, worst = [], 0.0
            for lesson in post(connection, "/versions", {})["answers"]:
                timed = moves(connection, lesson)
                if not timed:
                    print(f"{lesson} has no slider")
                    continue
                medians.append(median(taken for taken, _ in timed))
                slowest, setting = max(timed)
                worst = max(worst, slowest)
                print(f"{lesson:28} {medians[-1]:6.1f} ms, and {slowest:6.1f} ms at {setting}")
        finally:
            server.terminate()
    for what, taken, most in [("median lesson", median(medians), 50), ("slowest move", worst, 250)]:
        print(f"{what:28} {taken:6.1f} ms (at most {most}): {'met' if taken <= most else 'MISSED'}")


if __name__ == "__main__":
    main()
