"""Print those of the named top-level modules that cannot be found, importing none of them."""

import sys
from importlib.util import find_spec

for name in sys.argv[1:]:
    if name not in sys.stdlib_module_names and name not in sys.modules and find_spec(name) is None:
        print(name)
