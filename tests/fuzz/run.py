#!/usr/bin/env python3
"""Fuzzes each target for a while, starting from the examples and the conformance cases.

    run.py [SECONDS [TARGET ...]]

Needs `cargo install cargo-fuzz`. An input that fails is left in target/fuzz/TARGET-*.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
WORK = ROOT / "target/fuzz"


def texts(pattern: str) -> Iterator[str]:
    for folder in ("modes", "tests/conformance"):
        for path in sorted((ROOT / folder).rglob(pattern)):
            yield path.read_text(encoding="utf-8")


def replies() -> Iterator[str]:
    yield from texts("replies/*.md")
    for case in map(json.loads, texts("case.json")):
        yield from (reply for turn in case["turns"] for reply in turn["replies"])
    yield from (json.loads(text)["reply"] for text in texts("tags/*.json"))


def queries() -> Iterator[str]:
    for text in texts("*.xml"):
        yield from re.findall(r"<sql .*?CDATA\[(.*?)]]>", text, re.S)
    for path in sorted((ROOT / "src-tauri/crates").glob("[sw]*/tests/**/*.rs")):
        yield from re.findall(r'"((?:select|insert|update|delete|declare|with) [^"]*)"', path.read_text(encoding="utf-8"), re.I)


def streams() -> Iterator[str]:
    events = [
        {"choices": [{"delta": {"content": "<think>甲</think>乙", "reasoning_content": "r"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 1}},
        {"type": "content_block_delta", "delta": {"type": "text_delta", "text": "甲"}},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"input_tokens": 1, "output_tokens": 2}},
        {"candidates": [{"content": {"parts": [{"text": "甲", "thought": True}]}, "finishReason": "STOP"}], "usageMetadata": {"promptTokenCount": 1}},
        {"error": {"code": 400, "message": "m"}},
    ]
    for event in (json.dumps(event, ensure_ascii=False) for event in events):
        yield from (event, f": ping\r\nevent: e\r\ndata: {event}\r\n\r\ndata: [DONE]\n\n")


SEEDS = {
    "xml": lambda: texts("*.xml"),
    "turn": lambda: (text + '[{"tool":"weather","args":{"city":"@city"}}]' for text in texts("*.xml")),
    "sql": queries,
    "stream": streams,
    "reply": replies,
}


def fuzz(target: str, seconds: str) -> bool:
    corpus = WORK / target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(SEEDS[target]()):
        (corpus / f"seed-{number}").write_text(seed, encoding="utf-8")
    cargo = ["cargo", "fuzz", "run", "--fuzz-dir", "tests/fuzz", "--target-dir", str(WORK / "build"), "--sanitizer", "none", target]
    limits = [f"-max_total_time={seconds}", "-max_len=8192", "-timeout=5", "-rss_limit_mb=1024"]
    return subprocess.run([*cargo, corpus, "--", *limits, f"-artifact_prefix={WORK}/{target}-"], cwd=ROOT).returncode == 0


if __name__ == "__main__":
    seconds, *targets = sys.argv[1:] or ["60"]
    sys.exit(not all([fuzz(target, seconds) for target in targets or SEEDS]))
