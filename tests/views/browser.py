"""Drives headless Chromium through its DevTools pipe, with the standard library alone."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
from pathlib import Path

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Keeps sandboxed frames in their page's process, where one session can reach them.
    "--disable-features=IsolateSandboxedIframes",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
]
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, " ": 32}
PATIENCE = 120


class Browser:
    """One tab. `events` holds what Chromium has reported since the last page was opened."""

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # Chromium reads commands from descriptor 3 and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self._process = subprocess.Popen(
            [*shell, CHROMIUM, *FLAGS, f"--user-data-dir={self._folder.name}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._unread, self._n_sent, self._session, self.events = b"", 0, {}, []
        target = self.send("Target.createTarget", url="about:blank")
        self._session = self.send("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Network", "Log"):
            self.send(f"{domain}.enable")
        return self

    def __exit__(self, *error):
        self._process.terminate()
        self._process.communicate()
        self._folder.cleanup()

    def _receive(self):
        while b"\0" not in self._unread:
            pipe = self._process.stdout
            if not (select.select([pipe], [], [], PATIENCE)[0] and (chunk := pipe.read1())):
                raise RuntimeError(f"{CHROMIUM} stopped answering")
            self._unread += chunk
        message, self._unread = self._unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def send(self, method, **params):
        self._n_sent += 1
        message = {"id": self._n_sent, "method": method, "params": params} | self._session
        self._process.stdin.write(json.dumps(message).encode() + b"\0")
        self._process.stdin.flush()
        while (answer := self._receive()).get("id") != self._n_sent:
            pass
        if "error" in answer:
            raise RuntimeError(f"{method}: {answer['error']}")
        return answer["result"]

    def reported(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def open(self, page, width=1360, height=760, zoom=1):
        path = Path(self._folder.name, f"{self._n_sent}.html")
        path.write_text(page, encoding="ascii")
        size = {"width": width, "height": height, "deviceScaleFactor": zoom, "mobile": False}
        self.send("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.send("Page.navigate", url=path.as_uri())
        while not self.reported("Page.loadEventFired"):
            self._receive()

    def evaluate(self, expression, **context):
        answer = self.send("Runtime.evaluate", expression=expression, returnByValue=True, **context)
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result']}")
        return answer["result"].get("value")

    def texts(self, selector, **context):
        """The words of each visible element that matches."""
        return self.evaluate(
            f"[...document.querySelectorAll({json.dumps(selector)})]"
            ".filter(e => e.checkVisibility())"
            r".map(e => e.innerText.replace(/\s+/g, ' ').trim())",
            **context,
        )

    def click(self, selector, text=""):
        """With the mouse, on the first element that matches and holds the text."""
        x, y = self.evaluate(
            f"{{const e = [...document.querySelectorAll({json.dumps(selector)})]"
            f".find(e => e.textContent.includes({json.dumps(text)}));"
            "e.scrollIntoView({block: 'nearest'});"
            "const box = e.getClientRects()[0]; [box.x + box.width / 2, box.y + box.height / 2]}"
        )
        for kind in ("mousePressed", "mouseReleased"):
            self.send("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def press(self, *keys):
        for key in keys:
            fields = {"key": key, "windowsVirtualKeyCode": KEY_CODES.get(key, 0)}
            text = "\r" if key == "Enter" else key * (len(key) == 1)
            self.send("Input.dispatchKeyEvent", type="keyDown", text=text, **fields)
            self.send("Input.dispatchKeyEvent", type="keyUp", **fields)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.send("Page.captureScreenshot")["data"]))
