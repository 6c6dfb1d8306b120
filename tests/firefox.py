"""Drive Firefox over Marionette, its own protocol: Playwright cannot drive a distribution's build."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

PREFERENCES = {
    "marionette.port": 0,
    "browser.sessionhistory.max_total_viewers": 0,  # no back-forward cache
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,  # it needs only the test's own server
}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


class Firefox:
    """Has those methods of a Playwright page that the tests of both browsers use."""

    def __init__(self, stream):
        self.stream = stream
        self._read()
        self.ask("NewSession")

    def _read(self):
        size = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(size)))

    def ask(self, command, **arguments):
        message = json.dumps([0, 1, f"WebDriver:{command}", arguments]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value")

    def _find(self, selector):
        (found,) = self.ask("FindElement", using="css selector", value=selector).values()
        return found

    def goto(self, url):
        self.ask("Navigate", url=url)

    def go_back(self):
        self.ask("Back")

    def reload(self):
        self.ask("Refresh")

    def click(self, selector):
        self.ask("ElementClick", id=self._find(selector))

    def fill(self, selector, text):
        self.ask("ElementClear", id=self._find(selector))
        self.ask("ElementSendKeys", id=self._find(selector), text=text)

    def select_option(self, selector, value):
        self.click(f"{selector} option[value={value}]")

    def evaluate(self, expression):
        return self.ask("ExecuteScript", script=f"return {expression}")

    def wait_for_url(self, url):
        wait_for(lambda: self.evaluate("document.readyState == 'complete' && location.href") == url)


@contextmanager
def firefox(program, profile):
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: note.exists() and note.read_text()))
            with socket.create_connection(("127.0.0.1", port), 60) as link, link.makefile("rwb") as stream:
                yield Firefox(stream)
        finally:
            process.terminate()
