"""Compile the files that standard input lists as JSON, running none of them, and print each error as a line of JSON."""

import json
import sys
import warnings
from pathlib import Path

warnings.simplefilter("ignore")
for name in json.load(sys.stdin):
    try:
        compile(Path(name).read_bytes(), name, "exec", dont_inherit=True)
    except SyntaxError as error:
        print(json.dumps({"file": name, "line": error.lineno or 1, "message": error.msg}))
    except (ValueError, RecursionError, MemoryError) as error:
        print(json.dumps({"file": name, "line": 1, "message": str(error)}))
