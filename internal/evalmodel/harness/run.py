"""Runs the test_ functions of test.py until one fails, and ends with a line that says how it went."""

import runpy
import sys
import traceback
from pathlib import Path

sys.path[1:1] = [str(Path.cwd()), str(Path.cwd() / "src")]
name = "loading"
try:
    defined = runpy.run_path(str(Path(__file__).with_name("test.py")))
    tests = [key for key in defined if key.startswith("test_")]
    assert tests, "there is no test"
    for name in tests:
        defined[name]()
except (Exception, SystemExit) as error:  # noqa: BLE001 - the project may raise anything
    detail = str(error) or traceback.extract_tb(error.__traceback__)[-1].line
    print(f"\nFAIL {name}: {type(error).__name__}: {detail}")
    sys.exit(1)
print("\nPASS")
