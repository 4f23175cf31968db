#!/usr/bin/env python3
"""Run `modectl` against a real llama.cpp, in the OpenAI and Anthropic formats, streamed and not.

    check.py PATH/TO/modectl

The model is too small to follow a real prompt: this tests the protocol, not answers.
"""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import unittest
import urllib.request
import uuid
from pathlib import Path

HERE = Path(__file__).resolve().parent
KEY = "sk-real-model-test-key"
FORMATS = {"llama_cpp": "/v1/chat/completions", "anthropic_compat": "/v1/messages"}


def free_port() -> int:
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until_healthy(server: subprocess.Popen, base: str) -> None:
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < deadline:
        try:
            return direct.open(f"{base}/health", timeout=10).close()
        except OSError:
            time.sleep(0.2)
    raise RuntimeError(f"llama-server did not start; try {HERE / 'serve.sh'} by hand")


def model_reply(result: dict) -> dict:
    outputs = ((event["detail"].get("answer") or {}).get("output", {}) for event in result["events"])
    return next(output for output in outputs if output.get("kind") == "model")


class RealModel(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        subprocess.run([HERE / "serve.sh", "--install"], check=True)
        port = free_port()
        cls.base = f"http://127.0.0.1:{port}"
        cls.store = cls.enterClassContext(tempfile.TemporaryDirectory())
        command = [HERE / "serve.sh", str(port), "--api-key", KEY, "-n", "24"]
        server = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        cls.addClassCleanup(server.wait)
        cls.addClassCleanup(server.kill)
        wait_until_healthy(server, cls.base)

    def turn(self, provider: str, prompt: str, *flags: str, key: str = KEY) -> dict:
        command = [MODECTL, "run", HERE / "modes.xml", "--json", f"--prompt={prompt}", f"--store={self.store}"]
        command += [f"--provider={provider}", "--model=smol", f"--llm-url={self.base}", *flags]
        environment = {**os.environ, "MODE_STUDIO_API_KEY": key, "MODE_STUDIO_KEYCHAIN": "off"}
        done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=600)
        self.assertNotIn(key, done.stdout + done.stderr)
        self.assertIn(done.returncode, (0, 1), done.stderr)
        return json.loads(done.stdout)

    def test_both_formats_answer_streamed_and_not(self) -> None:
        prompt_tokens = set()
        for provider, path in FORMATS.items():
            for stream in (True, False):
                with self.subTest(provider=provider, stream=stream):
                    result = self.turn(provider, "What is the capital of France?", f"--param=ai_stream={json.dumps(stream)}")
                    self.assertIsNone(result["error"])
                    self.assertIn("Paris", result["reply"])
                    reply = model_reply(result)
                    self.assertEqual(reply["wire"]["url"], self.base + path)
                    self.assertEqual(json.loads(reply["wire"]["body"])["stream"], stream)
                    self.assertGreater(reply["usage"]["completionTokens"], 0)
                    prompt_tokens.add(reply["usage"]["promptTokens"])
        self.assertEqual(len(prompt_tokens), 1, "the same prompt should count the same, cached or not")

    def test_a_second_turn_sends_the_history(self) -> None:
        for provider in FORMATS:
            with self.subTest(provider=provider):
                chat = f"--request-id={uuid.uuid4()}"
                first, second = (self.turn(provider, prompt, chat) for prompt in ("中国的首都是哪里？", "And of Italy?"))
                self.assertEqual((first["error"], second["error"]), (None, None))
                sent = json.loads(model_reply(second)["wire"]["body"])["messages"]
                self.assertEqual([m["content"] for m in sent[-3:]], ["中国的首都是哪里？", first["reply"], "And of Italy?"])

    def test_a_wrong_key_and_a_long_prompt_fail_in_the_servers_words(self) -> None:
        for provider in FORMATS:
            with self.subTest(provider=provider):
                self.assertIn("Invalid API Key", json.dumps(self.turn(provider, "Hello", key="sk-the-wrong-key")["error"]))
                self.assertIn("context size", json.dumps(self.turn(provider, "word " * 3000)["error"]))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    MODECTL = Path(sys.argv.pop(1)).resolve()
    unittest.main(verbosity=2)
