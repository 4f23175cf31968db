#!/usr/bin/env python3
"""Times `modectl check` against `xmllint --noout` on generated files, and the language server's requests.

    bench/check/run.py target/release/modectl [--runs N]

The two programs take turns, so that a busy machine slows both. Each figure is a median, of the whole process.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.dont_write_bytecode = True

from generate import SHAPES, generate
from language_server import time_requests

SIZES = {"1 MB": 10**6, "10 MB": 10**7}


def run_once(command):
    """Milliseconds on the clock, and of CPU."""
    start = time.perf_counter()
    process = os.posix_spawnp(command[0], command, os.environ, file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)])
    _, status, usage = os.wait4(process, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed")
    return (time.perf_counter() - start) * 1000, (usage.ru_utime + usage.ru_stime) * 1000


def compare(commands, runs):
    rounds = [[run_once(command) for command in commands] for _ in range(runs + 1)][1:]
    return [[statistics.median(values) for values in zip(*samples)] for samples in zip(*rounds)]


def time_check(modectl, folder, runs):
    print("| Shape | Size | Diagnostics | xmllint | `check` | its CPU | `check --json` | Times as fast |")
    print("|---|---|---|---|---|---|---|---|")
    for shape, newline in [*((shape, "\n") for shape in SHAPES), ("modes", "\r\n")]:
        for label, size in SIZES.items():
            path = folder / "modes.xml"
            path.write_text(generate(shape, size), encoding="utf-8", newline=newline)
            check = [modectl, "check", str(path)]
            count = subprocess.run(check, capture_output=True, check=True).stdout.count(b"\n") - 1
            (peer, _), (text, cpu), (json, _) = compare([["xmllint", "--noout", str(path)], check, [*check, "--json"]], runs)
            name = shape if newline == "\n" else f"{shape}, CRLF"
            print(f"| {name} | {label} | {count} | {peer:.1f} ms | {text:.1f} ms | {cpu:.1f} ms | {json:.1f} ms | {peer / text:.2f} |", flush=True)


def time_server(modectl, folder, runs):
    rows = {}
    for shape in ("modes", "one-mode"):
        for label, size in {"100 KB": 10**5, "1 MB": 10**6}.items():
            path = folder / "modes.xml"
            path.write_text(generate(shape, size), encoding="utf-8")
            rows[shape, label] = time_requests(modectl, path, runs)
    names = list(next(iter(rows.values())))
    print(f"\n| Shape | Size | {' | '.join(names)} |\n|{'---|' * (len(names) + 2)}")
    for (shape, label), times in rows.items():
        print(f"| {shape} | {label} | {' | '.join(f'{time:.1f} ms' for time in times.values())} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("modectl")
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        time_check(args.modectl, Path(folder), args.runs)
        time_server(args.modectl, Path(folder), args.runs)


if __name__ == "__main__":
    main()
