"""One run of `kempelen serve`."""

import http.client
import json
import subprocess
from urllib.parse import quote, urlsplit

from program import PROGRAM, run


class Server:
    def __init__(self, casebook, *options):
        self.casebook = casebook
        arguments = [PROGRAM, "serve", casebook, "--listen=127.0.0.1:0", *options]
        self.process = subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True)
        self.address = self.process.stdout.readline().strip()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def first_token(self):
        return self.process.stdout.readline().strip()

    def add_token(self, name, role):
        return run("site", "add-token", self.casebook, name, "--role", role).strip()

    def request(self, token, method, path, body=None):
        """A body that is text goes as PGN, and any other as JSON."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if not isinstance(body, str | None):
            body, headers["Content-Type"] = json.dumps(body), "application/json"
        connection = http.client.HTTPConnection(urlsplit(self.address).netloc)
        try:
            connection.request(method, quote(path, safe="/?=&"), body and body.encode(), headers)
            response = connection.getresponse()
            response.text = response.read().decode()
        finally:
            connection.close()
        return response

    def ask(self, token, path, body=None):
        response = self.request(token, "GET" if body is None else "POST", path, body)
        assert response.status < 300, response.text
        return json.loads(response.text or "null")

    def metrics(self, token):
        lines = self.request(token, "GET", "/metrics").text.splitlines()
        pairs = (line.split(" ") for line in lines if not line.startswith("#"))
        return {name.removeprefix("kempelen_"): float(value) for name, value in pairs}
