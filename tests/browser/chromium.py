"""Drives Chromium through the DevTools protocol, over a pair of pipes."""
import base64
import io
import json
import os
import select
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

PATIENCE_SECONDS = 180
FLAGS = [
    "--headless", "--no-sandbox", "--remote-debugging-pipe", "--no-first-run",
    "--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--force-color-profile=srgb",
    "--disable-gpu-compositing", "--disable-gpu-watchdog", "--disable-dev-shm-usage",
    "--disable-background-networking", "--disable-component-update", "--disable-extensions",
    "--no-startup-window", "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

Point = tuple[float, float]


def wait_for(condition: Callable[[], Any], what: str) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.1)
    return value


def pixels_of(png: bytes) -> NDArray[np.float64]:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=np.float64) / 255


def psnr(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    return float(-10 * np.log10(np.mean((a - b) ** 2) + 1e-12))


class Chromium:
    def __init__(self) -> None:
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # It reads descriptor 3 and writes 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", *FLAGS,
             f"--user-data-dir={self.profile.name}"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.unread = b""
        self.calls = 0
        self.events: list[dict[str, Any]] = []

    def close(self) -> None:
        self.call("Browser.close")
        self.process.communicate()
        self.profile.cleanup()

    def call(self, method: str, session: str = "", **parameters: Any) -> Any:
        assert self.process.stdin and self.process.stdout
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": parameters}
        if session:
            message["sessionId"] = session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while True:
            while b"\0" not in self.unread:
                ready = select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0]
                piece = os.read(self.process.stdout.fileno(), 1 << 20) if ready else b""
                if not piece:
                    raise ConnectionError(f"Chromium does not answer {method}")
                self.unread += piece
            text, self.unread = self.unread.split(b"\0", 1)
            answer = json.loads(text)
            if answer.get("id") != self.calls:
                self.events.append(answer)
            elif "error" in answer:
                raise RuntimeError(f"{method}: {answer['error']}")
            else:
                return answer["result"]


class Tab:
    def __init__(self, browser: Chromium, width: int, height: int, touch: bool = False) -> None:
        self.browser = browser
        self.target = browser.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = browser.call(
            "Target.attachToTarget", targetId=self.target, flatten=True)["sessionId"]
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.resize(width, height, touch)

    def close(self) -> None:
        self.browser.call("Target.closeTarget", targetId=self.target)

    def call(self, method: str, **parameters: Any) -> Any:
        return self.browser.call(method, self.session, **parameters)

    def resize(self, width: int, height: int, touch: bool = False, ratio: float = 1) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=ratio, mobile=touch)
        self.call("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=5)

    def open(self, address: str) -> None:
        """Loads it afresh, even if only its fragment is new."""
        self.call("Page.navigate", url="about:blank")
        self.call("Page.navigate", url=address)
        self.until("location.protocol !== 'about:' && document.readyState === 'complete'")

    def value(self, script: str) -> Any:
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                           awaitPromise=True, userGesture=True)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{script}: {answer['result']}")
        return answer["result"].get("value")

    def until(self, script: str) -> Any:
        return wait_for(lambda: self.value(script), script)

    def text(self, selector: str) -> str:
        return str(self.value(f"document.querySelector('{selector}').textContent"))

    def until_sharp(self) -> None:
        self.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
        self.until("document.getElementById('picture').ariaBusy === 'false'")

    def screenshot(self) -> bytes:
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def picture(self) -> NDArray[np.float64]:
        """What the page shows at rest, without its controls."""
        self.until_sharp()
        style = "for (const e of document.querySelectorAll('main > :not(canvas)')) e.style.display"
        self.value(f"{style} = 'none'")
        png = self.screenshot()
        self.value(f"{style} = ''")
        return pixels_of(png)

    def drag(self, start: Point, end: Point, button: str = "left") -> None:
        steps = [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]
        for kind, (x, y) in steps[::2] if start == end else steps:
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button=button, clickCount=1,
                      buttons=0 if kind == "mouseReleased" else {"left": 1, "right": 2}[button])

    def click(self, selector: str) -> None:
        x, y = self.value(f"""{{
            const control = document.querySelector('{selector}');
            control.scrollIntoView({{block: 'nearest'}});
            const box = control.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2];
        }}""")
        self.drag((x, y), (x, y))

    def choose(self, selector: str, value: str) -> None:
        self.value(f"""{{
            const list = document.querySelector('{selector}');
            list.value = '{value}';
            list.dispatchEvent(new Event('change'));
        }}""")

    def touch(self, *moments: list[Point], at: float | None = None) -> None:
        """Fingers come down at the first places, move through the others, and lift."""
        for index, places in enumerate(moments + ([],)):
            kind = "touchEnd" if not places else "touchMove" if index else "touchStart"
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=points,
                      timestamp=at or time.time())

    def press(self, key: str, code: str = "",
              kinds: tuple[str, ...] = ("keyDown", "keyUp")) -> None:
        for kind in kinds:
            self.call("Input.dispatchKeyEvent", type=kind, key=key, code=code)

    def heard(self, method: str) -> list[Any]:
        return [event["params"] for event in self.browser.events
                if event.get("sessionId") == self.session and event.get("method") == method]

    def requests(self) -> list[str]:
        """The addresses that it has asked for, but for those that are part of the page."""
        addresses = [one["request"]["url"] for one in self.heard("Network.requestWillBeSent")]
        return [one for one in addresses if not one.startswith(("data:", "blob:"))]

    def errors(self) -> list[Any]:
        self.value("0")
        logged = [one["entry"] for one in self.heard("Log.entryAdded")]
        return (self.heard("Runtime.exceptionThrown") + self.heard("Runtime.consoleAPICalled") +
                [one for one in logged if one["level"] == "error" or "WebGL:" in one["text"]])
