"""Times the loading of sample data and of the knowledge index, and the runs that come after it.

    python3 bench/data/run.py target/release/modectl [--scale 0.1]

Each figure is of a whole `modectl run`, whose answer is checked. It needs `sqlite3` and GNU `time`.
"""

import argparse
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIRST_LOADS, LATER_RUNS = 3, 11
PLACES = "杭州 北京 成都 苏州 桂林 厦门 哈尔滨 昆明".split()
TOPICS = "退改 行李 签证 接送机 保险 发票 押金 改签 会员 付款 住宿 门票".split()
COLUMNS = "ID, NAME, CITY, PRICE, BOOKED, SEATS"
TABLE = """CREATE TABLE [dbo].[ORDERS]([ID] [int] IDENTITY(1,1) NOT NULL, [NAME] [nvarchar](40) NOT NULL,
    [CITY] [nvarchar](20) NULL, [PRICE] [decimal](10, 2) NULL, [BOOKED] [datetime] NULL, [SEATS] [int] NULL,
    CONSTRAINT [PK_ORDERS] PRIMARY KEY CLUSTERED ([ID] ASC) ON [PRIMARY]) ON [PRIMARY]
GO
"""
QUERIES = {
    "none": "SELECT 'customer 1' AS NAME",
    "top": "SELECT TOP 1 NAME FROM ORDERS",
    "key": "SELECT NAME FROM ORDERS WHERE ID = 1",
    "write": "INSERT INTO ORDERS (NAME) VALUES ('new'); SELECT TOP 1 NAME FROM ORDERS",
}


def rows(count):
    chance = random.Random(count)
    for number in range(1, count + 1):
        day = f"2026-{chance.randint(1, 12):02}-{chance.randint(1, 28):02}"
        clock = f"{chance.randint(0, 23):02}:{chance.randint(0, 59):02}:00"
        price = f"{chance.randint(100, 999_999) / 100:.2f}"
        yield number, f"customer {number}", chance.choice(PLACES), price, day, clock, chance.randint(1, 40)


def write_sheet(path, count):
    with open(path, "w", encoding="utf-8") as file:
        file.write(COLUMNS.replace(" ", "") + "\n")
        file.writelines("{},{},{},{},{} {},{}\n".format(*row) for row in rows(count))


def write_script(path, size):
    """As Management Studio writes one: UTF-16, a statement for each row, and the defaults and indexes last."""
    names = ", ".join(f"[{name}]" for name in COLUMNS.split(", "))
    values = "({}, N'{}', N'{}', CAST({} AS Decimal(10, 2)), CAST(N'{}T{}.000' AS DateTime), {})"
    with open(path, "w", encoding="utf-16", newline="\r\n") as file:
        file.write(f"USE [Desk]\nGO\n{TABLE}SET IDENTITY_INSERT [dbo].[ORDERS] ON\n")
        for row in rows(10**9):
            line = f"INSERT [dbo].[ORDERS] ({names}) VALUES {values.format(*row)}\n" + "GO\n" * (row[0] % 100 == 0)
            size -= 2 * (len(line) + 1)
            file.write(line)
            if size < 0:
                break
        file.write("GO\nALTER TABLE [dbo].[ORDERS] ADD DEFAULT ((1)) FOR [SEATS]\nGO\n")
        file.write("CREATE NONCLUSTERED INDEX [IX] ON [dbo].[ORDERS] ([CITY] ASC)\nGO\n")
    return row[0]


def write_documents(folder, count):
    chance = random.Random(count)
    sentence = lambda: f"在{chance.choice(PLACES)}办理{chance.choice(TOPICS)}需要提前{chance.randint(1, 90)}天联系客服。"
    for number in range(count):
        sections = (f"## {topic}\n\n" + "".join(sentence() for _ in range(12)) for topic in chance.sample(TOPICS, 3))
        (folder / f"{number}.md").write_text(f"# 手册 {number}\n\n" + "\n\n".join(sections), encoding="utf-8")
    (folder / "0.md").write_text("# 宠物\n\n宠物托运由 customer 1 负责。", encoding="utf-8")


def workspace(folder, settings=""):
    """It has a mode for each query, and one that searches the documents."""
    (folder / "data").mkdir(parents=True)
    mode = '<mode name="{0}"><step name="s"><prompts><prompt name="p" role="user" {1}/></prompts></step>{2}</mode>'
    query = '<sqls><sql name="q">{}</sql></sqls>'
    modes = [mode.format(name, 'sqlRef="q" dataType="json"', query.format(sql)) for name, sql in QUERIES.items()]
    modes.append(mode.format("search", 'action="find"', '<actions><action name="find" class="Find"/></actions>'))
    (folder / "modes.xml").write_text(f"<modes>{''.join(modes)}</modes>", encoding="utf-8")
    (folder / "studio.toml").write_text(f'{settings}\n[[replies]]\ntext = "ok"\n', encoding="utf-8")
    return folder


def measure(command, folder):
    """Seconds, peak MiB and output. A child of this process would count this process's memory as its own peak."""
    environment = os.environ | {"MODE_STUDIO_DATA_DIR": str(folder / ".store"), "MODE_STUDIO_KEYCHAIN": "off"}
    timed = ["/usr/bin/time", "-f", "%M", "-o", folder / ".peak", *command]
    started = time.perf_counter()
    done = subprocess.run(timed, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    seconds = time.perf_counter() - started
    if done.returncode != 0:
        sys.exit(f"{command} failed:\n{done.stdout[:2000]}{done.stderr[:2000]}")
    return seconds, int((folder / ".peak").read_text()) / 1024, done.stdout


def median(count, take):
    taken = [take() for _ in range(count)]
    return statistics.median(seconds for seconds, _ in taken), max(peak for _, peak in taken)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("modectl", type=lambda path: Path(path).resolve())
    parser.add_argument("--scale", type=float, default=1, help="a share of the full sizes, for a debug build")
    arguments = parser.parse_args()

    def run(folder, mode, is_first=False):
        if is_first:
            shutil.rmtree(folder / ".store/cache", ignore_errors=True)
        command = [arguments.modectl, "run", ".", "--mode", mode, "--prompt", "宠物托运", "--json"]
        seconds, peak, output = measure(command, folder)
        if "customer 1" not in output:
            sys.exit(f"The mode {mode} did not get its data:\n{output[:2000]}")
        return seconds, peak

    def require_rows(folder, count):
        tables = json.loads(measure([arguments.modectl, "data", ".", "--json"], folder)[2])["tables"]
        if [table["rows"] for table in tables] != [count]:
            sys.exit(f"{count} rows were expected, but these loaded: {tables}")

    def import_by_sqlite(folder, count):
        (folder / "peer.db").unlink(missing_ok=True)
        command = ["sqlite3", "peer.db", ".import --csv data/ORDERS.csv ORDERS", "SELECT max(rowid) FROM ORDERS"]
        seconds, peak, output = measure(command, folder)
        if output.strip() != str(count):
            sys.exit(f"sqlite3 loaded {output} rows")
        return seconds, peak

    def show(work, figures, peer=None):
        ratio = f"{figures[0] / peer[1][0]:5.2f} × {peer[0]}" if peer else ""
        print(f"{work:<52}{figures[0] * 1000:8.0f} ms{figures[1]:6.0f} MiB  {ratio}", flush=True)
        return figures

    def later(work, folder, mode):
        """The two take turns, so that any other load on the machine weighs on both."""
        pairs = [(run(folder, mode), run(bare, "none")) for _ in range(LATER_RUNS)]
        ours, theirs = (median(LATER_RUNS, iter(side).__next__) for side in zip(*pairs))
        show(f"  a later run, {work}", ours, ("no data", theirs))

    with tempfile.TemporaryDirectory() as temporary:
        root, count = Path(temporary), int(1_000_000 * arguments.scale)
        bare = workspace(root / "bare")
        show("A workspace with no data", median(LATER_RUNS, lambda: run(bare, "none")))

        sheet = workspace(root / "sheet", 'data = ["data"]')
        write_sheet(sheet / "data/ORDERS.csv", count)
        peer = show(f"sqlite3 .import, {count:,} rows", median(FIRST_LOADS, lambda: import_by_sqlite(sheet, count)))
        show(f"A CSV file of {count:,} rows", median(FIRST_LOADS, lambda: run(sheet, "top", True)), ("sqlite3", peer))
        require_rows(sheet, count)
        later("reading one row", sheet, "top")
        later("writing one row", sheet, "write")
        later("searching every row, with no index", sheet, "key")

        script, megabytes = workspace(root / "script", 'data = ["data"]'), 50 * arguments.scale
        count = write_script(script / "data/desk.sql", megabytes * 10**6)
        first = median(FIRST_LOADS, lambda: run(script, "key", True))
        show(f"A Management Studio script, {megabytes:g} MB, {count:,} rows", first)
        require_rows(script, count)
        later("finding a row by its key", script, "key")
        later("writing one row", script, "write")

        search = '[sources.book]\nfolder = "data"\n[actions.find]\nsteps = [{ search = { source = "book" } }]'
        knowledge, count = workspace(root / "knowledge", search), int(5000 * arguments.scale)
        write_documents(knowledge / "data", count)
        show(f"A knowledge index of {count:,} documents", median(FIRST_LOADS, lambda: run(knowledge, "search", True)))
        later("searching", knowledge, "search")


if __name__ == "__main__":
    main()
