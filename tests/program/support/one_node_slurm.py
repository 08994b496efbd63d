"""A real Slurm of one node, for tests. It asks for no credentials, so it lives in namespaces that nothing can reach."""
import getpass
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import SKIPPED

CPUS = 4  # whatever the machine has
PATIENCE_S = 120
INSIDE = "LEVELPROOF_IN_SLURM_NAMESPACE"
SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs={cpus}
PartitionName=night Nodes=node Default=YES State=UP
"""


def skip(reason):
    print(f"skipped: {reason}")
    sys.exit(SKIPPED)


def enter_namespaces():
    """Starts this script again with a network and process IDs of its own, so whatever it starts ends with it."""
    if INSIDE in os.environ:
        return
    os.environ["PATH"] += os.pathsep + "/usr/sbin"
    for program in ("slurmctld", "slurmd", "sbatch", "unshare", "ip"):
        if not shutil.which(program):
            skip(f"{program} is not installed")
    unshare = ["unshare", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
    if os.geteuid() != 0:
        unshare += ["--map-current-user", "--keep-caps"]
    # Without a second address, looking up a name fails.
    network = "ip link set lo up && ip address add 127.0.0.2/8 dev lo"
    trial = subprocess.run([*unshare, "sh", "-c", network], capture_output=True, text=True)
    if trial.returncode != 0:
        skip(f"this user may not make namespaces: {trial.stderr.strip()}")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("SLURM", "SBATCH"))}
    # The shell stays, to reap the orphans.
    command = [*unshare, "sh", "-c", network + ' && "$@"; exit $?', "sh", sys.executable, "-B", *sys.argv]
    os.execvpe("unshare", command, {**environment, INSIDE: "1"})


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


def wait_until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting until {what}")
        time.sleep(0.1)


def start(add_cleanup):
    """Starts the daemons, and points Slurm's commands at them."""
    assert INSIDE in os.environ
    folder = Path(tempfile.mkdtemp())
    add_cleanup(shutil.rmtree, folder)
    (folder / "spool").mkdir()
    (folder / "slurm.conf").write_text(SETTINGS.format(user=getpass.getuser(), folder=folder, cpus=CPUS))
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    daemons = []
    with open(folder / "log", "w") as log:
        for command in (["slurmctld", "-D"], ["slurmd", "-D", "-N", "node"]):
            daemons.append(subprocess.Popen(command, stdout=log, stderr=log))
            add_cleanup(daemons[-1].wait)
            add_cleanup(daemons[-1].kill)

    def is_ready():
        if any(daemon.poll() is not None for daemon in daemons):
            raise RuntimeError((folder / "log").read_text())
        return output_of("sinfo", "--noheader", "--format=%T") == "idle"

    wait_until(is_ready, "the node is idle")
