"""Read a JSON list of [repair, fix] and print, for each, whether the repair parses and has the same tree as the fix."""

import ast
import json
import sys
import warnings


def tree(source: str) -> str | None:
    try:
        return ast.dump(ast.parse(source))
    except (SyntaxError, ValueError):
        return None


warnings.simplefilter("ignore")
trees = [(tree(repair), tree(fix)) for repair, fix in json.load(sys.stdin)]
json.dump(
    [{"parses": ours is not None, "same": ours is not None and ours == theirs} for ours, theirs in trees], sys.stdout
)
