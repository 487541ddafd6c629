"""Plays each feature into a SQLite file and a Redis, and keeps both in tests/golden for later versions to open."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "tests"))
