"""The installed command."""

import json
import sys
from pathlib import Path

PHIL = Path(sys.executable).with_name("phil")


def values(done):
    return [json.loads(line) for line in done.stdout.splitlines()]
