"""What some tests need and a system may not offer: a browser, an engine, Slurm, or npm's registry.

A test that raises Unavailable is left out and listed, or fails under `--leave-none-out`. GL is
never such a need, and nor is anything that scripts/install-packages insists on.
"""

import fcntl
import json
import os
import shutil
import subprocess
from pathlib import Path

NPM_FOLDER = Path(__file__).resolve().parents[2] / "build/npm"

# Any other error of npm's, such as a version that does not exist, is a failure.
NETWORK_ERRORS = {"EAI_AGAIN", "ENOTFOUND", "ECONNREFUSED", "ECONNRESET", "EHOSTUNREACH",
                  "ENETUNREACH", "ETIMEDOUT", "ERR_SOCKET_TIMEOUT", "FETCH_ERROR"}
unreachable_packages = set()


class Unavailable(Exception):
    """Its text is the reason."""


def program(*names):
    """The path of the first of these that is installed."""
    path = f"{os.environ['PATH']}:/usr/sbin"
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    raise Unavailable(f"{names[0]} is not installed")


def virtual_display():
    """The words that go before a command to give it an X server."""
    program("xauth")
    return [program("xvfb-run"), "-a"]


def npm_packages(name, *packages):
    """Installs pinned packages once into the build folder, and gives their node_modules."""
    folder = NPM_FOLDER / name
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stamp = folder / "installed"
        if not stamp.exists() or stamp.read_text() != " ".join(packages):
            if packages in unreachable_packages or not npm_install(folder, packages):
                unreachable_packages.add(packages)
                raise Unavailable("npm cannot reach its registry")
            stamp.write_text(" ".join(packages))
    return folder / "node_modules"


def npm_install(folder, packages):
    """False if the network is at fault. Left to itself, npm takes over a minute to say so."""
    process = subprocess.run(
        [program("npm"), "install", "--prefix", folder, "--ignore-scripts", "--no-audit",
         "--no-fund", "--json", "--prefer-offline", "--fetch-timeout=30000",
         "--fetch-retry-maxtimeout=500", "--fetch-retry-mintimeout=500", *packages],
        capture_output=True, text=True)
    if process.returncode == 0:
        return True
    code = json.loads(process.stdout or "{}").get("error", {}).get("code")
    assert code in NETWORK_ERRORS, process.stdout + process.stderr
    return False
