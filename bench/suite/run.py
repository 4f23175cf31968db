"""Times `modectl test` beside promptfoo, on the same generated cases and the same loopback model.

    python3 bench/suite/run.py target/release/modectl --promptfoo FOLDER/node_modules/.bin/promptfoo

promptfoo 0.126 needs Node 22 on the PATH. It tries to reach its maker's server even when told not to, so this script
moves itself into a network namespace that has nothing but loopback. It needs Linux, `unshare`, `ip` and GNU `time`.
"""

import argparse
import json
import os
import random
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

RULES = "You are a travel desk assistant. Answer in one short paragraph, and quote the booking number. " * 4
PLACES = "Hangzhou Beijing Chengdu Suzhou Guilin Xiamen Harbin Kunming".split()
TOPICS = "refund baggage visa transfer insurance invoice deposit rebooking".split()
CONCURRENCY = "4"


class Model(BaseHTTPRequestHandler):
    """Answers as an unstreamed chat completion of OpenAI does."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    calls = []

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.calls.append(None)
        text = f"Thank you for asking. About your question, {request['messages'][-1]['content']} It is confirmed."
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 110, "completion_tokens": 30, "total_tokens": 140}
        body = json.dumps({"id": "c", "object": "chat.completion", "choices": [choice], "usage": usage}).encode()
        head = f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        self.wfile.write(head.encode() + body)

    def log_message(self, *_):
        pass


def write_cases(folder, count, url):
    """Each case has two expectations: a text of its own, and a pattern."""
    chance, pattern = random.Random(count), r"booking [0-9]+"
    cases = [
        (f"what is the {chance.choice(TOPICS)} rule for booking {number} to {chance.choice(PLACES)}?", f"{number} to")
        for number in range(10_000, 10_000 + count)
    ]
    (folder / "scenarios").mkdir(parents=True)
    (folder / "modes.xml").write_text(
        '<modes><mode name="desk"><step name="answer" stream="false"><prompts>'
        f'<prompt name="rules" role="system">{RULES}</prompt></prompts></step></mode></modes>'
    )
    entry = '[[cases]]\nmessage = "{}"\nexpect.reply = {{ contains = "{}", matches = "{}" }}\n'
    (folder / "scenarios/set.toml").write_text("".join(entry.format(*case, pattern) for case in cases))
    prompt = json.dumps([{"role": "system", "content": RULES}, {"role": "user", "content": "{{question}}"}])
    tests = [
        {"vars": {"question": question}, "assert": [{"type": "contains", "value": part}, {"type": "regex", "value": pattern}]}
        for question, part in cases
    ]
    provider = {"id": "openai:chat:loop", "config": {"apiBaseUrl": f"{url}/v1", "apiKey": "unused"}}
    (folder / "promptfoo.json").write_text(json.dumps({"prompts": [prompt], "providers": [provider], "tests": tests}))


def measure(command, folder, count):
    """Wall and CPU seconds, and peak MiB, of one run in which every case called the model and passed."""
    environment = os.environ | {
        "MODE_STUDIO_DATA_DIR": str(folder / ".store"),
        "MODE_STUDIO_KEYCHAIN": "off",
        "PROMPTFOO_CONFIG_DIR": str(folder / ".promptfoo"),
        "PROMPTFOO_DISABLE_TELEMETRY": "1",
        "PROMPTFOO_DISABLE_UPDATE": "1",
    }
    Model.calls.clear()
    # A child of this process would count this process's memory as its own peak.
    timed = ["/usr/bin/time", "-f", "%M", "-o", folder / ".peak", *command]
    with open(folder / ".output", "w") as output:
        started = time.perf_counter()
        child = subprocess.Popen(timed, cwd=folder, env=environment, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - started
    if status != 0 or len(Model.calls) != count:
        sys.exit(f"{command[0]} made {len(Model.calls)} of {count} calls:\n{(folder / '.output').read_text()[-2000:]}")
    return wall, usage.ru_utime + usage.ru_stime, int((folder / ".peak").read_text()) / 1024


def median_of(runs, *arguments):
    """The first run makes the tool's database, and is not counted."""
    measure(*arguments)
    return [statistics.median(column) for column in zip(*(measure(*arguments) for _ in range(runs)))]


def isolate():
    if "--isolated" not in sys.argv:
        os.execvp("unshare", ["unshare", "--map-root-user", "--net", sys.executable, *sys.argv, "--isolated"])
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("This network namespace has more than loopback.")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("modectl", type=Path)
    parser.add_argument("--promptfoo", type=Path, help="without it, only modectl is measured")
    parser.add_argument("--runs", type=int, default=3, help="of promptfoo; modectl gets three times as many")
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    isolate()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    ours = [options.modectl.absolute(), "test", ".", f"--llm-url={url}/v1", "--model=loop", "-j", CONCURRENCY, "--ask-again"]
    peer_flags = ["eval", "-c", "promptfoo.json", "-j", CONCURRENCY, "--no-cache", "--no-table", "--no-progress-bar"]

    print(f"{'cases':>6}  {'':10}{'wall s':>9}{'CPU s':>9}{'peak MiB':>10}")
    for count in (1, 1000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            write_cases(folder, count, url)
            rows = {"modectl": median_of(options.runs * (1 if count > 1000 else 3), ours, folder, count)}
            if options.promptfoo and count <= 1000:
                rows["promptfoo"] = median_of(options.runs, [options.promptfoo.absolute(), *peer_flags], folder, count)
                rows["ratio"] = [peer / own for own, peer in zip(rows["modectl"], rows["promptfoo"])]
        for tool, (wall, cpu, peak) in rows.items():
            places = 1 if tool == "ratio" else 4
            print(f"{count:>6}  {tool:10}{wall:>9.{places}f}{cpu:>9.{places}f}{peak:>10.1f}", flush=True)


if __name__ == "__main__":
    main()
