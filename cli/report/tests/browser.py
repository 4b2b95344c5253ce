"""Headless Chromium on local files, driven through its DevTools pipe, so no port is opened."""

import base64
import fcntl
import json
import os
import select
import subprocess

FLAGS = [
    "--remote-debugging-pipe",
    "--no-sandbox",  # Its sandbox does not start as root, or in most containers.
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
NO_BUS = {f"DBUS_{bus}_BUS_ADDRESS": "disabled:" for bus in ("SYSTEM", "SESSION")}
KEYS = {"Tab": 9, "Enter": 13, "Escape": 27, "ArrowRight": 39, "ArrowDown": 40}
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


class Browser:
    def __init__(self, program, profile):
        commands, self.to_browser = os.pipe()
        self.from_browser, replies = os.pipe()

        def connect():
            # It reads descriptor 3 and writes 4, either of which a pipe may hold now.
            ends = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in (commands, replies)]
            os.dup2(ends[0], 3)
            os.dup2(ends[1], 4)

        self.process = subprocess.Popen(
            [program, *FLAGS, f"--user-data-dir={profile}"],
            preexec_fn=connect,
            close_fds=False,
            env={**os.environ, **NO_BUS},
        )
        os.close(commands)
        os.close(replies)
        self.unread, self.session, self.events = b"", {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def close(self):
        os.close(self.to_browser)
        self.process.wait(60)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.from_browser], [], [], 120)[0], "Chromium does not answer"
            chunk = os.read(self.from_browser, 1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.to_browser, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        assert "error" not in reply, reply
        return reply["result"]

    def value(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def open(self, path, width=1280, height=800):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        while not self.sent("Page.loadEventFired"):
            self.receive()

    def sent(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def complaints(self):
        """Whatever reached the console, and every request for anything but the page."""
        kinds = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        urls = [sent["request"]["url"] for sent in self.sent("Network.requestWillBeSent")[1:]]
        fetched = [url for url in urls if not url.startswith("data:")]
        return [event for kind in kinds for event in self.sent(kind)] + fetched

    def each(self, selector, function):
        return self.value(f"[...document.querySelectorAll({json.dumps(selector)})].map({function})")

    def texts(self, selector):
        return self.each(selector, "e => e.textContent")

    def click(self, selector, text=""):
        """Clicks the first match that holds the text."""
        matches = f"[...document.querySelectorAll({json.dumps(selector)})]"
        self.value(f"{matches}.find(e => e.textContent.includes({json.dumps(text)})).click()")
        self.value(TWO_FRAMES)

    def press(self, key):
        event = {"key": key, "windowsVirtualKeyCode": KEYS[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" * (key == "Enter"), **event)
        self.call("Input.dispatchKeyEvent", type="keyUp", **event)
        self.value(TWO_FRAMES)

    def screenshot(self, path):
        path.write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))
