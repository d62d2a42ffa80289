"""The wheel's command line is the program that Cargo builds, byte for byte."""

import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

OZONE = Path(__file__).parents[3] / "datasets/ozone.csv"
PROGRAMS = [[Path(sysconfig.get_path("scripts")) / "shadowsel"], [sys.executable, "-m", "shadowsel"]]
SELECT = ["select", OZONE, "--target", "V4"]
on_unix = pytest.mark.skipif(os.name == "nt", reason="it sends signals or closes streams as Unix does")


def outcome(program, words, folder):
    folder.mkdir()
    done = subprocess.run([*program, *words], capture_output=True, cwd=folder, input=OZONE.read_bytes())
    return done.returncode, done.stdout, done.stderr, {it.name: it.read_bytes() for it in folder.iterdir()}


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ([*SELECT, "--format", "json", "--plot", "größe.png", "--subset", "kept.parquet"], 0),
        (["select", "-", "--target", "V4", "--format", "csv"], 0),
        (["select", OZONE, "--target", "absent"], 2),
        (["select", "--no-such-flag"], 2),
        (["--help"], 0),
        (["completions", "bash"], 0),
    ],
)
def test_bytes_and_statuses_are_the_binarys(words, status, shadowsel_binary, tmp_path):
    expected = outcome([shadowsel_binary], words, tmp_path / "binary")
    assert expected[0] == status
    for index, program in enumerate(PROGRAMS):
        assert outcome(program, words, tmp_path / str(index)) == expected


@on_unix
@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_ends_a_run_with_what_is_decided(program, sent, status):
    slow = [*SELECT, "--preset", "r", "--trees", "5000", "--format", "json"]
    with subprocess.Popen([*program, *slow], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as running:
        # The first line comes once the table is read.
        running.stderr.readline()
        running.send_signal(sent)
        printed, said = running.communicate(timeout=60)
    assert (running.returncode, b'"interrupted"' in printed, b"Traceback" in said) == (status, True, False)


@on_unix
def test_closed_streams_send_nothing_into_a_file(tmp_path):
    words = [*PROGRAMS[0], *SELECT, "--checkpoint", tmp_path / "run"]
    subprocess.run(words, check=True, preexec_fn=lambda: os.closerange(0, 3))
    assert "Target " not in (tmp_path / "run").read_text()


def test_it_starts_without_numpy():
    code = "import sys, shadowsel.__main__; assert 'numpy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
