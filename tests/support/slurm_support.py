"""A real Slurm of one node, on loopback, with all its files in a folder of its own."""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import BUILD, environment
from needs import program

# The node claims more processors than it may have, so that the tasks of an array run at once.
CONFIGURATION = """ClusterName=glbake
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=64
PartitionName=main Nodes=node Default=YES State=UP
PartitionName=paused Nodes=node State=DOWN
"""

# The daemons listen on the address of the host's name, whatever NodeAddr says.
AS_LOCALHOST = {"LD_PRELOAD": "libnss_wrapper.so", "NSS_WRAPPER_HOSTNAME": "localhost"}


def free_ports():
    with socket.socket() as first, socket.socket() as second:
        for listener in (first, second):
            listener.bind(("127.0.0.1", 0))
        return [listener.getsockname()[1] for listener in (first, second)]


class Slurm:
    def __init__(self):
        for name in ("slurmctld", "slurmd", "sbatch", "munged"):
            program(name)
        self.ports = free_ports()
        # A socket's path is too short for pytest's folders.
        self.folder = Path(tempfile.mkdtemp(prefix="slurm-", dir="/tmp"))
        self.daemons = []
        self.variables = {
            **{name: value for name, value in environment().items()
               if not name.startswith(("SLURM_", "SBATCH_", "SQUEUE_", "SCANCEL_", "SINFO_"))},
            "PATH": f"{BUILD}:{os.environ['PATH']}:/usr/sbin",
            "SLURM_CONF": str(self.folder / "slurm.conf")}

    def __enter__(self):
        try:
            self._start()
        except BaseException:
            self._stop_daemons()
            raise
        return self

    def __exit__(self, *exception):
        try:
            self.ask("scancel", "--me")
            self.wait(lambda: not self.ask("squeue", "--noheader"))
        finally:
            self._stop_daemons()

    def _start(self):
        folder = self.folder
        for name in ("state", "spool"):
            (folder / name).mkdir()
        (folder / "slurm.conf").write_text(CONFIGURATION.format(
            ports=self.ports, user=getpass.getuser(), folder=folder))
        # Left to choose, slurmd stops where no cgroups are mounted, and asks systemd for a scope
        # where version 2 is. Version 1 is loaded and never used.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o600)
        folder.chmod(0o711)  # munged asks that all can reach its socket
        self._launch("munged", "--foreground", f"--socket={folder}/munge.socket",
                     *(f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")))
        self.wait((folder / "munge.socket").exists)
        self._launch("slurmctld", "-D")
        self._launch("slurmd", "-D", "-N", "node")
        self.wait(lambda: self.ask("sinfo", "--noheader", "--format=%T") == "idle")

    def _launch(self, *command):
        with open(self.folder / f"{command[0]}.out", "w") as log:
            self.daemons.append(subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, cwd=self.folder,
                env={**self.variables, **AS_LOCALHOST}))

    def _stop_daemons(self):
        for daemon in reversed(self.daemons):
            daemon.terminate()
            try:
                daemon.wait(10)
            except subprocess.TimeoutExpired:
                daemon.kill()
                daemon.wait()
        shutil.rmtree(self.folder)

    def listeners(self):
        """The addresses on which the daemons' ports are open."""
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        places = [row[1].split(":") for row in rows if row[3] == "0A"]
        return [socket.inet_ntoa(int(address, 16).to_bytes(4, sys.byteorder))
                for address, port in places if int(port, 16) in self.ports]

    def ask(self, *command):
        return subprocess.run(command, env=self.variables, capture_output=True, text=True,
                              timeout=60).stdout.strip()

    def wait(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            is_running = all(daemon.poll() is None for daemon in self.daemons)
            assert is_running and time.monotonic() < deadline, "".join(
                log.read_text()[-2000:] for log in self.folder.glob("*.out"))
            time.sleep(0.1)

    def start(self, work, script, **variables):
        """A shell that runs the script, and stops at the first command that fails."""
        return subprocess.Popen(["bash", "-ec", script], cwd=work.folder, text=True,
                                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT, env={**self.variables, **variables})
