import os
import select
import signal
import subprocess
import sys

import pytest

from accel_doctor.checks.core.process import OUTPUT_LIMIT, run
from accel_doctor.checks.core.steps import join
from tests.support.cli import DOCTOR
from tests.support.examine import write_files


@pytest.mark.parametrize(
    "argv, ending",
    [(["sh", "-c", "kill -SEGV $$"], "was killed by SIGSEGV"), (["/no/such"], "exited with 127")],
)
def test_a_failure_is_a_result(argv, ending):
    assert run(argv, timeout=60).ending == ending


def test_a_hang_is_stopped():
    assert run(["sleep", "600"], timeout=0.05).timed_out


def test_a_grandchild_is_not_waited_for():
    assert run(["sh", "-c", "sleep 600 & echo done"], timeout=60).stdout == "done\n"


@pytest.mark.parametrize(
    "number, status", [(signal.SIGINT, 130), (signal.SIGTERM, 130), (signal.SIGKILL, -9)]
)
def test_no_child_outlives_the_doctor(tmp_path, number, status):
    os.mkfifo(tmp_path / "alive")
    script = f"#!/bin/sh\nexec >{tmp_path}/alive\nsleep 0.2\necho started\nsleep 600 &\nwait\n"
    doctor = subprocess.Popen(
        [
            *DOCTOR,
            "check",
            "--only",
            "python",
            "--python",
            write_files(tmp_path, {"python": script}) / "python",
        ],
    )
    with open(tmp_path / "alive", "rb", buffering=0) as alive:
        assert alive.readline() == b"started\n"
        doctor.send_signal(number)
        assert doctor.wait() == status
        # The pipe reads as ended only once every process that held it is gone.
        assert select.select([alive], [], [], 60)[0] and alive.read() == b""


def test_a_flood_takes_no_disk_and_its_end_is_kept(tmp_path):
    flood = "ulimit -f 1; yes retrying | head -c 40000000; echo the end"
    ran = run(["sh", "-c", flood], timeout=60)
    assert ran.ok and len(ran.stdout) == OUTPUT_LIMIT and ran.stdout.endswith("the end\n")


def test_a_child_that_closes_its_output_is_still_waited_for():
    assert run(["sh", "-c", "cat; exec >&- 2>&-; sleep 0.1; exit 5"], timeout=60, stdin=b"a").status == 5


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt orphans")
def test_a_daemon_ends_with_the_doctor_and_the_shells_own_helpers_do_not(tmp_path):
    daemon = f"""if True:
        import os, time
        wait, tell = os.pipe()
        if not os.fork():
            os.setsid()
            if os.fork():
                time.sleep(600)
            open("{tmp_path}/pid", "w").write(str(os.getpid()))
            os.write(tell, b"x")
            os.execve("/bin/sleep", ["sleep", "600"], {{}})
        os.read(wait, 1)
    """
    write_files(tmp_path, {"daemon.py": daemon})
    arguments = ["--python", sys.executable, "--env", f"PYTHONPATH={tmp_path}", "--imports", "daemon"]
    command = join([*DOCTOR, "check", "--only", "imports", *arguments])
    shown = subprocess.check_output(["bash", "-c", f"exec {command} > >(cat; echo whole)"], text=True)
    assert shown.endswith("No problems found.\nwhole\n")
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), signal.SIGKILL)
