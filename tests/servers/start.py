#!/usr/bin/env python3
"""Starts a database server for a test, on loopback and in a temporary folder.

    start.py postgresql|mysql|sqlserver [--no-tls]

It prints one line of JSON when the server is ready, and stops it when its own standard input closes. So the server
ends with the test that started it, however that ends. `sqlserver` is Microsoft's mock, and no real server.

The user `tester` may do anything, so that only the studio keeps the server unchanged. The certificate is for the name
`localhost`, and comes from the authority in the file `ca`. `client` is a command that runs SQL from its input, in the
database whose name is added to it.
"""

import glob
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

USER, PASSWORD = "tester", "p@ss/w0rd;密码"
START_SECONDS = 120
# PostgreSQL refuses to run as root.
ACCOUNT = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}


def program(name):
    folders = sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True) + [os.environ["PATH"], "/usr/sbin"]
    return shutil.which(name, path=os.pathsep.join(folders)) or sys.exit(f"{name} is missing: run `make test-tools`")


def run(folder, *command, text=""):
    done = subprocess.run(command, cwd=folder, input=text, capture_output=True, encoding="utf-8", **ACCOUNT)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def make_certificates(folder):
    new_key = ["openssl", "req", "-x509", "-days", "2", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    run(folder, *new_key, "-subj", "/CN=Test authority", "-keyout", "ca.key", "-out", "ca.pem")
    for_localhost = ["-addext", "subjectAltName=DNS:localhost", "-addext", "basicConstraints=CA:FALSE"]
    signed = ["-CA", "ca.pem", "-CAkey", "ca.key", "-keyout", "server.key", "-out", "server.pem"]
    run(folder, *new_key, "-subj", "/CN=localhost", *for_localhost, *signed)


def postgresql(folder, port, has_tls):
    (folder / "password").write_text(PASSWORD, encoding="utf-8")
    login = [f"--username={USER}", "--pwfile=password", "--auth-host=scram-sha-256", "--auth-local=trust"]
    run(folder, program("initdb"), "--pgdata=data", "--no-sync", "--encoding=UTF8", "--locale=C", *login)
    settings = ["listen_addresses=127.0.0.1", f"port={port}", f"unix_socket_directories={folder}", "fsync=off"]
    if has_tls:
        settings += ["ssl=on", f"ssl_cert_file={folder}/server.pem", f"ssl_key_file={folder}/server.key"]
    server = [program("postgres"), "-D", "data", *(f"--{setting}" for setting in settings)]
    client = [program("psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", "-h", str(folder), "-p", str(port), "-U", USER, "-d"]
    return server, client, "postgres"


def mysql(folder, port, has_tls):
    small = ["--innodb-log-file-size=4M", "--innodb-buffer-pool-size=32M", "--debug-no-sync", "--innodb-use-native-aio=0"]
    common = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}", "--skip-name-resolve", *small]
    run(folder, program("mariadb-install-db"), *common, "--skip-test-db", "--auth-root-authentication-method=normal")
    (folder / "users.sql").write_text(
        f"SET NAMES utf8mb4;\nCREATE USER {USER} IDENTIFIED BY '{PASSWORD}';\nGRANT ALL ON *.* TO {USER};\n",
        encoding="utf-8",
    )
    server = [program("mariadbd"), *common, "--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
    server += [f"--init-file={folder}/users.sql", "--character-set-server=utf8mb4"]
    server += [f"--ssl-cert={folder}/server.pem", f"--ssl-key={folder}/server.key"] if has_tls else ["--skip-ssl"]
    client = [program("mariadb"), "--no-defaults", f"--socket={folder}/socket", "--user=root", "--batch", "--raw"]
    return server, [*client, "--skip-column-names", "--default-character-set=utf8mb4"], "mysql"


def sqlserver(folder, port, has_tls):
    source = Path(__file__).resolve().parent / "mock-tds"
    target = source.parents[2] / "target" / "mock-tds"
    # What is built on the way is kept for every checkout, and apart from the studio's own build.
    environment = {**os.environ, "CARGO_BUILD_BUILD_DIR": "{cargo-cache-home}/build/mode-studio-mock-tds"}
    subprocess.run(["cargo", "build", "--quiet", "--locked", "--target-dir", target], cwd=source, env=environment, check=True)
    binary = shutil.copy(target / "debug" / "mock-tds", folder)
    security = "strict" if "--strict" in sys.argv else "tls" if has_tls else "plain"
    return [binary, str(port), security], [], None


def is_ready(port, client, database):
    if client:
        return subprocess.run([*client, database], input=b"SELECT 1", capture_output=True).returncode == 0
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def serve(folder):
    if ACCOUNT:
        os.chown(folder, ACCOUNT["user"], ACCOUNT["group"])
    make_certificates(folder)
    port = free_port()
    prepare = {"postgresql": postgresql, "mysql": mysql, "sqlserver": sqlserver}[sys.argv[1]]
    command, client, database = prepare(folder, port, "--no-tls" not in sys.argv)
    with open(folder / "log", "wb") as log:
        server = subprocess.Popen(command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **ACCOUNT)
    try:
        deadline = time.monotonic() + START_SECONDS
        while not is_ready(port, client, database):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"The server did not start:\n{(folder / 'log').read_text(errors='replace')}")
            time.sleep(0.05)
        ready = {"port": port, "user": USER, "password": PASSWORD, "client": client, "database": database}
        print(json.dumps({**ready, "folder": str(folder), "ca": str(folder / "ca.pem")}), flush=True)
        sys.stdin.read()
    finally:
        # On SIGQUIT PostgreSQL ends its other processes too, and frees its shared memory.
        server.send_signal(signal.SIGQUIT if prepare is postgresql else signal.SIGKILL)
        server.wait()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with tempfile.TemporaryDirectory(prefix="mode-studio-server-") as temporary:
        serve(Path(temporary))
