import os
import subprocess

import pytest

from running import PHIL


@pytest.fixture
def phil(tmp_path):
    def run(*arguments, status=0, stdin=None, **environment):
        inherited = {name: value for name, value in os.environ.items() if name != "PHIL_DB"}
        done = subprocess.run(
            [PHIL, *map(str, arguments)], input=stdin, cwd=tmp_path, env=inherited | environment,
            capture_output=True, encoding="utf-8",
        )  # fmt: skip
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
