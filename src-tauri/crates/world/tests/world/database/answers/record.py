#!/usr/bin/env python3
"""Writes a real server's answer after each query of mysql.txt or postgresql.txt.

    record.py mysql      mysql -h127.0.0.1 -uroot EMPTY_DATABASE
    record.py postgresql psql -h127.0.0.1 -Upostgres EMPTY_DATABASE

The database must be a new one, with utf8mb4_0900_ai_ci or en_US.UTF-8. A line that ends in `=> refused` stays as it is.
"""
import pathlib
import subprocess
import sys

dialect, *client = sys.argv[1:]
folder = pathlib.Path(__file__).parent
options = {
    "mysql": ["--init-command=SET NAMES utf8mb4 COLLATE utf8mb4_0900_ai_ci", "--skip-column-names", "--raw"],
    "postgresql": ["-qAt", "-F\t", "-Pnull=NULL", "-vON_ERROR_STOP=1"],
}[dialect]


def run(sql):
    return subprocess.run(client + options, input=sql, encoding="utf-8", capture_output=True)


def answer(query):
    result = run(f"BEGIN; {query}; ROLLBACK;")
    if result.returncode != 0:
        print(query, result.stderr, sep="\n", file=sys.stderr)
        return "fails"
    return "; ".join(result.stdout.splitlines()).replace("\t", "|")


run((folder / f"{dialect}.sql").read_text(encoding="utf-8")).check_returncode()
cases = folder / f"{dialect}.txt"
lines = []
for line in cases.read_text(encoding="utf-8").splitlines():
    query = line.split(" =>")[0]
    lines.append(line if line.endswith("=> refused") else f"{query} => {answer(query)}".rstrip())
cases.write_text("\n".join(lines) + "\n", encoding="utf-8")
