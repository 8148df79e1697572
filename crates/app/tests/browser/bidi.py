"""Chromium and Firefox over WebDriver BiDi. Firefox speaks it by itself, so it needs no driver."""

import base64
import contextlib
import json
import os
import re
import shutil
import subprocess
import time
import unicodedata
import urllib.request

import websocket

PATIENCE = 60
KEYS = {"Enter": "\ue007", "Tab": "\ue004", "Left": "\ue012", "Right": "\ue014", "End": "\ue010"}

# With these, Firefox asks no server of its makers.
FIREFOX_PREFERENCES = {
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "browser.newtabpage.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
}


def until(get, what=None):
    """The first true value of `get`."""
    deadline = time.monotonic() + PATIENCE
    while not (value := get()):
        assert time.monotonic() < deadline, what() if what else "it never happened"
        time.sleep(0.04)
    return value


@contextlib.contextmanager
def started(command, pattern, folder):
    """Runs a program, and gives what the pattern's group finds in its output."""
    log = folder / "log"
    with log.open("w") as out, subprocess.Popen(command, stdout=out, stderr=out) as process:
        try:
            yield until(lambda: re.search(pattern, log.read_text()), log.read_text)[1]
        finally:
            process.terminate()


@contextlib.contextmanager
def firefox(folder):
    lines = [f'user_pref("{k}", {json.dumps(v)});' for k, v in FIREFOX_PREFERENCES.items()]
    (folder / "user.js").write_text("\n".join(lines))
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    command = [program, "--headless", "--profile", folder, "--remote-debugging-port=0"]
    with started(command, r"listening on (ws://\S+)", folder) as address:
        yield Browser("firefox", f"{address}/session")


@contextlib.contextmanager
def chromium(folder):
    parts = ["gpu", "quic", "background-networking", "component-update", "dev-shm-usage"]
    arguments = ["--headless", *(f"--disable-{part}" for part in parts)]
    arguments += ["--no-sandbox"] if os.geteuid() == 0 else []
    options = {"binary": shutil.which("chromium"), "args": arguments}
    wanted = {"alwaysMatch": {"webSocketUrl": True, "goog:chromeOptions": options}}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with started(["chromedriver", "--port=0"], r"successfully on port (\d+)", folder) as port:
        sessions = f"http://127.0.0.1:{port}/session"
        with direct.open(sessions, json.dumps({"capabilities": wanted}).encode()) as answer:
            session = json.load(answer)["value"]
        try:
            yield Browser("chromium", session["capabilities"]["webSocketUrl"])
        finally:
            direct.open(
                urllib.request.Request(f"{sessions}/{session['sessionId']}", method="DELETE")
            )


class Browser:
    def __init__(self, name, address):
        self.name, self.sent, self.errors = name, 0, []
        self.socket = websocket.create_connection(
            address, PATIENCE, suppress_origin=True, http_no_proxy=["*"], skip_utf8_validation=True
        )
        if name == "firefox":
            self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self.context])

    def send(self, method, **params):
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != self.sent:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def page(self, method, **params):
        return self.send(f"browsingContext.{method}", context=self.context, **params)

    def evaluate(self, expression):
        target = {"context": self.context}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return answer["result"]

    def value(self, expression):
        return json.loads(
            self.evaluate(f"(async () => JSON.stringify(await ({expression}) ?? null))()")["value"]
        )

    def visit(self, address):
        self.page("navigate", url=address, wait="complete")

    def reload(self):
        self.page("reload", wait="complete")

    def back(self):
        self.evaluate("history.back()")

    def resize(self, width, height):
        self.page("setViewport", viewport={"width": width, "height": height})

    def text(self, selector="body"):
        return self.value(f"document.querySelector({json.dumps(selector)})?.innerText") or ""

    def texts(self, selector):
        return self.value(f"{visible(selector)}.map((own) => own.innerText)")

    def see(self, words, selector="body"):
        until(lambda: words in self.text(selector), lambda: f"no {words!r} in: {self.text()}")

    def find(self, selector, words=""):
        """Waits for the first element that shows, and whose text or label begins with the words."""
        begins = f"(own.ariaLabel ?? own.innerText ?? '').trim().startsWith({json.dumps(words)})"
        search = f"{visible(selector)}.find((own) => {begins})"
        return until(
            lambda: self.evaluate(search).get("sharedId"),
            lambda: f"no {selector} {words!r} in: {self.text()}",
        )

    def call(self, function, element):
        target, arguments = {"context": self.context}, [{"sharedId": element}]
        answer = self.send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=arguments,
            target=target,
            awaitPromise=False,
        )
        return answer["result"].get("value")

    def click(self, words, selector="a, button, label, summary"):
        """With the pointer, once nothing covers it.

        The page may be drawn anew between the aim and the press, as when an analysis ends. Such a
        press is kept from the page and made again. One that lands on its element is never repeated.
        """
        aim = """(own) => {
          own.scrollIntoView({ block: "nearest" });
          const box = own.getClientRects()[0];
          const at = box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
          if (!at || !own.contains(document.elementFromPoint(...at)))
            return own.scrollIntoView({ block: "center" });
          window.missed = false;
          window.swallow ??= (click) => missed && (click.preventDefault(), click.stopPropagation());
          addEventListener("click", swallow, true);
          const check = ({ target }) => (missed = !own.contains(target));
          addEventListener("pointerdown", check, { capture: true, once: true });
          return at.join();
        }"""
        presses = [{"type": kind, "button": 0} for kind in ["pointerDown", "pointerUp"]]

        def lands():
            x, y = map(int, until(lambda: self.call(aim, self.find(selector, words))).split(","))
            self.act("pointer", [{"type": "pointerMove", "x": x, "y": y}, *presses])
            return not self.value("window.missed")

        until(lands, lambda: f"every press missed {selector} {words!r}")

    def saved(self, words):
        """Presses a button that saves a file, and returns the file's text in place of saving it."""
        self.evaluate("window.saved = null; URL.createObjectURL = (own) => ((saved = own), '')")
        self.evaluate("HTMLAnchorElement.prototype.click = () => {}")
        self.click(words, "button")
        return until(lambda: self.value("saved?.text()"))

    def press(self, *keys):
        values = [KEYS.get(key, key) for key in keys]
        self.act(
            "key", [{"type": kind, "value": key} for key in values for kind in ["keyDown", "keyUp"]]
        )

    def type(self, label, text, selector="input"):
        """Once the field has the focus, which it cannot take if the page has drawn it anew."""
        focus = "(own) => { own.focus(); own.select(); return own === document.activeElement; }"
        until(lambda: self.call(focus, self.find(selector, label)))
        self.press(*text)

    def set(self, label, value, selector="select"):
        change = f"(own) => {{ own.value = {json.dumps(value)}; own.dispatchEvent(new Event('change')); }}"
        self.call(change, self.find(selector, label))

    def choose(self, *paths):
        element = {"sharedId": self.find(".drop input")}
        self.send(
            "input.setFiles",
            context=self.context,
            element=element,
            files=[str(path) for path in paths],
        )

    def drop(self, name, text):
        self.evaluate(f"""{{
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File([{json.dumps(text)}], {json.dumps(name)}));
          document.body.dispatchEvent(new DragEvent("drop", {{ dataTransfer, bubbles: true, cancelable: true }}));
        }}""")

    def act(self, kind, actions):
        self.send(
            "input.performActions",
            context=self.context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )

    def pdf(self):
        return base64.b64decode(self.page("print", page={"width": 21, "height": 29.7})["data"])

    def printed(self):
        """The text of each page of A4, with single spaces."""
        text = subprocess.run(
            ["pdftotext", "-layout", "-", "-"], input=self.pdf(), capture_output=True, check=True
        ).stdout
        pages = unicodedata.normalize("NFKC", text.decode()).split("\f")[:-1]
        return [" ".join(page.split()) for page in pages]


def visible(selector):
    """An open dialog hides all else."""
    root = "(document.querySelector('dialog[open]') ?? document)"
    return f"[...{root}.querySelectorAll({json.dumps(selector)})].filter((own) => own.checkVisibility())"
