"""Compile files, running none of them, and print each error as a line of JSON.

Standard input has, for each file, a line of JSON with its name and size, and then its bytes.
"""

import json
import sys
import warnings

warnings.simplefilter("ignore")
for header in sys.stdin.buffer:
    name, size = json.loads(header)
    try:
        compile(sys.stdin.buffer.read(size), "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        print(json.dumps({"file": name, "line": error.lineno or 1, "message": error.msg}))
    except (ValueError, RecursionError, MemoryError) as error:
        print(json.dumps({"file": name, "line": 1, "message": str(error)}))
