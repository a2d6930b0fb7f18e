"""`check` and `rebuild` as commands, and Ctrl-C in the midst of one long step."""

import signal
import subprocess
import sys

from databases import run_sql
from running import values

STUCK = """import sqlite3
from phil_cli.stopping import stoppable
endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
connection = sqlite3.connect(":memory:")
connection.set_trace_callback(lambda _: print("begun", flush=True))
with stoppable():
    connection.execute(endless)"""


def test_check_exits_1_on_damage_until_it_is_mended(phil, tmp_path):
    phil("index", "-", stdin='{"id": "a", "text": "kettle"}')
    (segment,) = tmp_path.glob("phil.db.index/*/*.segment")
    segment.write_bytes(segment.read_bytes().replace(b"kettle", b"nettle"))
    assert "fails its checksum; run `phil rebuild`." in phil("check", status=1).stdout
    assert phil("rebuild").stdout == "Rebuilt 1 collection with 1 document and 0 ads.\n"
    assert values(phil("check", "--json"))[0]["ok"]


def test_ctrl_c_ends_a_step_that_python_cannot_interrupt():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", STUCK], **pipes) as process:
        try:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[1].startswith("stopped;")
        finally:
            process.kill()
    assert process.returncode == 130


def test_a_damaged_document_can_be_deleted(phil, tmp_path):
    phil("index", "-", stdin='{"id": "a", "text": "kettle"}')
    run_sql(str(tmp_path / "phil.db"), "UPDATE phil_documents SET body = '{'")
    assert "`phil check` names it" in phil("export", status=1).stderr
    phil("delete", "a")
    phil("check")
