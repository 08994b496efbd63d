"""Starts `levelproof evolve`, and asks of it what its page does."""
import http.client
import json
import subprocess
from urllib.parse import urlsplit

from harness import PROGRAM


class Server:
    def __init__(self, folder, *arguments):
        command = [PROGRAM, "evolve", "--out", folder, "--json", *map(str, arguments)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        line = self.process.stdout.readline()
        if not line:
            raise RuntimeError(self.process.communicate()[1])
        self.address = urlsplit(json.loads(line)["url"])
        self.view = self.get("/generations/last")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        if self.process.returncode is None:
            self.process.kill()
            self.process.communicate()

    def ask(self, path, body=None, **headers):
        """Returns the status and the bytes. With a body, it is a POST."""
        connection = http.client.HTTPConnection(self.address.hostname, self.address.port)
        headers = {name.replace("_", "-"): value for name, value in
                   {"Content_Type": "application/json", **headers}.items()}
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()
        finally:
            connection.close()

    def get(self, path, body=None):
        status, answer = self.ask(path, body)
        if status != 200:
            raise RuntimeError(f"{path}: {status} {answer.decode()}")
        return json.loads(answer)

    def change(self, path, **request):
        self.view = self.get(path, json.dumps({"revision": self.view["revision"], **request}))
        return self.view
