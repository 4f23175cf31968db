"""Times `modectl lsp` as a client sees it: from sending a message until the whole answer has arrived."""

import json
import statistics
import subprocess
import time


class Session:
    def __init__(self, modectl):
        self.server = subprocess.Popen([modectl, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def send(self, message):
        body = json.dumps({"jsonrpc": "2.0", **message}, ensure_ascii=False).encode()
        start = time.perf_counter()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()
        return start

    def exchange(self, message):
        """The next message from the server, and the milliseconds until it came."""
        start = self.send(message)
        length = int(self.server.stdout.readline().split()[1])
        self.server.stdout.readline()
        body = self.server.stdout.read(length)
        elapsed = (time.perf_counter() - start) * 1000
        return json.loads(body), elapsed


def time_requests(modectl, path, runs):
    text, document = path.read_text(encoding="utf-8"), {"uri": path.as_uri()}
    at = text.index('sqlRef="', len(text) // 8) + len('sqlRef="')
    line_start = text.rindex("\n", 0, at) + 1
    position = {"line": text.count("\n", 0, at), "character": len(text[line_start:at].encode("utf-16-le")) // 2}
    session = Session(modectl)
    session.exchange({"id": 0, "method": "initialize", "params": {"capabilities": {}}})
    session.send({"method": "initialized", "params": {}})
    session.exchange({"method": "textDocument/didOpen", "params": {"textDocument": {**document, "version": 0, "text": text}}})

    def keystroke(version):
        change = {"textDocument": {**document, "version": version}, "contentChanges": [{"text": f"{text}<!-- {version} -->"}]}
        answer, elapsed = session.exchange({"method": "textDocument/didChange", "params": change})
        assert answer["params"]["version"] == version
        return elapsed

    def request(method):
        params = {"textDocument": document, "position": position, "newName": "renamed"}
        answer, elapsed = session.exchange({"id": 1, "method": f"textDocument/{method}", "params": params})
        assert answer["result"], answer
        return elapsed

    times = {"Keystroke to diagnostics": statistics.median(keystroke(version + 1) for version in range(runs))}
    for name, method in {"Completion": "completion", "Hover": "hover", "Rename": "rename", "Outline": "documentSymbol"}.items():
        times[name] = statistics.median(request(method) for _ in range(runs))
    session.exchange({"id": 2, "method": "shutdown"})
    session.send({"method": "exit"})
    session.server.wait()
    return times
