"""Have unittest write a line of JSON for each test once its run has ended. Python loads this as sitecustomize."""

import os
import sys


def report_runs(folder: str) -> None:
    import inspect
    import json
    import unittest
    from typing import Any

    started: list[unittest.TestCase] = []
    start, run = unittest.TestResult.startTest, unittest.TextTestRunner.run

    def start_test(self: unittest.TestResult, test: unittest.TestCase) -> None:
        started.append(test)
        start(self, test)

    def describe(test: unittest.TestCase, status: str, trace: str = "") -> str:
        method = inspect.unwrap(getattr(test, getattr(test, "_testMethodName", ""), describe))
        code = getattr(method, "__code__", describe.__code__)
        name = "::".join(test.id().split(".")[-2:])
        place = {"file": code.co_filename, "line": code.co_firstlineno}
        return json.dumps({"name": name, "status": status, "trace": trace, **place}) + "\n"

    def run_and_report(self: Any, suite: Any) -> Any:
        os.environ.pop("FORGE_TEST_REPORTS", None)  # runs that the tests start are theirs to judge
        unittest.TextTestRunner.run = run  # type: ignore[method-assign]
        result = run(self, suite)
        unexpected = [(test, "it passed, but is marked to fail") for test in result.unexpectedSuccesses]
        failed = [(getattr(test, "test_case", test), why) for test, why in result.failures + result.errors + unexpected]
        skipped = [test for test, _ in result.skipped + result.expectedFailures]
        judged = {id(test) for test, _ in failed} | {id(test) for test in skipped}
        with open(os.path.join(folder, f"{os.getpid()}.events"), "w", encoding="utf-8") as report:
            report.writelines(describe(test, "failed", why) for test, why in failed)
            report.writelines(describe(test, "skipped") for test in skipped)
            report.writelines(describe(test, "passed") for test in started if id(test) not in judged)
        return result

    unittest.TestResult.startTest = start_test  # type: ignore[method-assign]
    unittest.TextTestRunner.run = run_and_report  # type: ignore[method-assign,assignment]


if "PYTEST_VERSION" in os.environ:  # started by a test, and so no part of the report
    os.environ.pop("PYTEST_ADDOPTS", None)
elif any("pytest" in word for word in sys.orig_argv[:3]):  # each run of a command gets a report of its own
    os.environ["PYTEST_ADDOPTS"] = os.environ.get("PYTEST_ADDOPTS", "").replace("pytest.xml", f"{os.getpid()}.xml")
elif "FORGE_TEST_REPORTS" in os.environ:
    report_runs(os.environ["FORGE_TEST_REPORTS"])
