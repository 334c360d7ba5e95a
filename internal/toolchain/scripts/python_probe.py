"""Describe this interpreter as JSON. It has to run on any Python, however old."""

import json
import os
import sys


def has_venv():
    # type: () -> bool
    try:
        __import__("venv")
        __import__("ensurepip")
    except (ImportError, SystemExit):
        return False
    return True


description = {
    "executable": os.path.realpath(sys.executable),
    "prefix": getattr(sys, "base_prefix", sys.prefix),
    "version": ".".join(map(str, sys.version_info[:3])),
    "major": sys.version_info[0],
    "minor": sys.version_info[1],
    "has_venv": has_venv(),
    "modules": " ".join(getattr(sys, "stdlib_module_names", ())),
}
sys.stdout.write(json.dumps(description))
