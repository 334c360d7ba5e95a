"""Parse and compile sources, running none of them, until standard input ends.

A request is a line with the sizes of some sources, and then their bytes. The reply has a line for each: the stage that
refused it ("none", "parse" or "compile"), the line and column of the fault's start and of its end, and the message.
"""

import _ast
import sys
import warnings


def judge(source: bytes) -> str:
    stage = "parse"
    try:
        compile(source, "<source>", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True)
        stage = "compile"
        compile(source, "<source>", "exec", dont_inherit=True)
    except SyntaxError as error:
        place = (error.lineno, error.offset, error.end_lineno, error.end_offset)
        return " ".join([stage, *(str(number or 0) for number in place), *error.msg[:200].split()])
    except (RecursionError, MemoryError):
        return f"{stage} 0 0 0 0 it is nested too deeply"
    except ValueError as error:
        return " ".join([stage, "0 0 0 0", *str(error)[:200].split()])
    return "none 0 0 0 0 valid"


warnings.simplefilter("ignore")
for header in sys.stdin.buffer:
    sources = [sys.stdin.buffer.read(int(size)) for size in header.split()]
    sys.stdout.buffer.write("".join(judge(source) + "\n" for source in sources).encode(errors="replace"))
    sys.stdout.buffer.flush()
