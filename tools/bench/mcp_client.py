"""Just enough of a client of the Model Context Protocol to time a server's tools."""

import json
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from contenders import Command
from trial import Trial, TrialError


class Session:
    """A conversation with a server on its standard input and output."""

    def __init__(self, server: "subprocess.Popen[str]") -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies, self.last_id = server.stdin, server.stdout, 0

    def send(self, message: dict[str, Any]) -> None:
        """Write one message."""
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.requests, flush=True)

    def request(self, method: str, parameters: dict[str, Any]) -> tuple[float, dict[str, Any]]:
        """Return the seconds until the whole reply had come, and its result."""
        self.last_id += 1
        start = time.perf_counter()
        self.send({"id": self.last_id, "method": method, "params": parameters})
        line = self.replies.readline()
        seconds = time.perf_counter() - start
        result = json.loads(line or "{}").get("result")
        if result is None or result.get("isError"):
            raise TrialError(f"{method} {parameters} failed: {line[:2000] or 'the server exited'}")
        return seconds, result

    def call(self, tool: str, arguments: dict[str, Any]) -> tuple[float, str]:
        """Return the seconds that a tool took, and its text."""
        seconds, result = self.request("tools/call", {"name": tool, "arguments": arguments})
        return seconds, result["content"][0]["text"]


@contextmanager
def serving(trial: Trial, command: Command) -> Iterator[Session]:
    """Start a server in the trial's tree. It ends with its input."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=trial.tree, env=trial.env, stdin=pipe, stdout=pipe, encoding="utf-8"
    ) as server:
        session = Session(server)
        client = {"name": "bench", "version": "1"}
        greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        session.request("initialize", greeting)
        session.send({"method": "notifications/initialized"})
        yield session
