package python

import (
	"forge/internal/task"
	"forge/synth/internal/blueprint"
	"forge/synth/internal/suite"
)

func stackTest(name string) task.Evidence {
	return task.TestPassed("tests/test_stack.py::test_" + name)
}

func testFile(f *suite.File) string { return "tests/test_" + f.Name + ".py" }

var (
	isAsync   = stackTest("database_is_used_asynchronously")
	isCurrent = stackTest("libraries_are_of_their_second_major_version")
)

var proof = suite.Proof{
	Stack:  "Python",
	TestID: func(f *suite.File, t suite.Test) string { return testFile(f) + "::test_" + t.Name },
	Needs: map[blueprint.NeedKind][]task.Evidence{
		blueprint.NeedPinned: {stackTest("dependencies_are_pinned"), task.CheckPassed(task.Build)},
		blueprint.NeedAsync:  {isAsync},
	},
	Technologies: map[string][]task.Evidence{
		"python":       {task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)},
		"python 3":     {task.CheckPassed(task.Syntax), task.CheckPassed(task.Smoke)},
		"fastapi":      {task.DependencyUsed("fastapi"), task.RouteAnswered("GET", "/health")},
		"pydantic":     {task.DependencyUsed("pydantic")},
		"pydantic 2":   {task.DependencyUsed("pydantic"), isCurrent},
		"aiosqlite":    {isAsync},
		"sqlalchemy":   {task.DependencyUsed("sqlalchemy")},
		"sqlalchemy 2": {task.DependencyUsed("sqlalchemy"), isCurrent},
		"pytest":       {task.DependencyUsed("pytest"), task.CheckPassed(task.Tests)},
		"uvicorn":      {task.DependencyUsed("uvicorn"), task.CheckPassed(task.Smoke)},
		"httpx":        {task.DependencyUsed("httpx")},
		"ruff":         {task.CheckPassed(task.Lint)},
		"mypy":         {task.CheckPassed(task.Build)},
	},
}
