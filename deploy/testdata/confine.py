"""Compiles the seccomp profile on standard input with libseccomp, as a container's runtime does.

It runs its arguments under the filter or, with none, prints it.
"""

import json
import os
import sys

import seccomp  # type: ignore[import-not-found]  # Debian's python3-seccomp

profile = json.load(sys.stdin)
calls = seccomp.SyscallFilter(seccomp.ERRNO(profile["defaultErrnoRet"]))
for name in profile["architectures"]:
    architecture = seccomp.Arch(name.removeprefix("SCMP_ARCH_").lower())
    if not calls.exist_arch(architecture):
        calls.add_arch(architecture)
for rule in profile["syscalls"]:
    action = getattr(seccomp, rule["action"].removeprefix("SCMP_ACT_"))
    conditions = [
        seccomp.Arg(
            arg["index"], getattr(seccomp, arg["op"].removeprefix("SCMP_CMP_")), arg["value"], arg.get("valueTwo", 0)
        )
        for arg in rule.get("args", [])
    ]
    for name in rule["names"]:
        calls.add_rule(action, name, *conditions)  # unlike a container's runtime, it refuses a misspelt name
if sys.argv[1:]:
    calls.load()
    os.execv(sys.argv[1], sys.argv[1:])
calls.export_bpf(sys.stdout)
