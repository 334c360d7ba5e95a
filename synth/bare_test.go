package synth

import (
	"flag"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/task"
	"forge/synth/internal/stacktest"
)

var everyGuide = flag.Bool("every-guide", false, "put the example of every kind's guide through the battery, and not only a few")

// finished holds goals, each with the code that its guide's example tests, if that is not rendered.
var finished = []struct {
	goal, code string
	isUsual    bool
}{
	{"A Python module called twice. Standard library only. Use pytest and type hints.", "def double(n: int) -> int:\n    return 2 * n\n", true},
	{"A Go program. No dependencies. Include tests and a README.", goGreeter, true},
	{"A TypeScript library. No dependencies. Use jest.", "export function double(n: number): number {\n  return 2 * n;\n}\n", true},
	{"A browser page in plain JavaScript. No dependencies.", jsDouble + "\nexport function start(root) {\n  root.textContent = double(2);\n}\n", true},
	{"A Python program.", pythonGreeter, false},
	{"A Python program called greet-me.py.", pythonGreeter + "\n\nif __name__ == \"__main__\":\n    sys.exit(main(sys.argv[1:]))\n", false},
	{"A Go package called twice. No dependencies.", "package twice\n\nfunc Double(n int) int { return 2 * n }\n", false},
	{"A TypeScript program.", fmt.Sprintf(nodeGreeter, "args: string[]"), false},
	{"A JavaScript program.", fmt.Sprintf(nodeGreeter, "args"), false},
	{"A JavaScript library in lib/twice.js.", jsDouble, false},
	{"Python API for books (title, price, in stock flag) with login", "", false},
	{"Node API for books (title, price, in stock flag)", "", false},
	{"Go API for books (title, price, in stock flag)", "", false},
	{"A Python microservice", "", false},
	{"A Node microservice", "", false},
	{"A Go microservice", "", false},
	{"Python CLI to track books (title, author) and book shelves (name)", "", false},
	{"Node CLI to track books (title, author)", "", false},
	{"Go CLI to track books (title, author)", "", false},
	{"Script that removes duplicate rows from a CSV file", "", false},
}

const (
	jsDouble      = "export function double(n) {\n  return 2 * n;\n}\n"
	pythonGreeter = `import sys


def main(argv: list[str]) -> int:
    print("usage: greet" if len(argv) < 2 else f"{argv[1]}, {sys.stdin.read().strip()}")
    return 0
`
	nodeGreeter = `import { readFileSync } from "node:fs";

export function main(%s) {
  const name = () => readFileSync(0, "utf8").trim();
  console.log(args.length < 2 ? "usage: greet" : args[1] + ", " + name());
  return 0;
}
`
	goGreeter = `package app

import (
	"fmt"
	"io"
)

func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	var name string
	if _, err := fmt.Fscan(stdin, &name); err != nil || len(args) < 2 {
		fmt.Fprintln(stderr, "usage: greet")
		return 2
	}
	fmt.Fprintf(stdout, "%s, %s\n", args[1], name)
	return 0
}
`
)

func TestAProjectPassesWithItsGuidesExampleAndTheCodeForIt(t *testing.T) {
	t.Parallel()
	for i, c := range finished {
		if !c.isUsual && !*everyGuide {
			continue
		}
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			p := filled(t, Input{Goal: c.goal}, "")
			if p.Files[fmt.Sprintf(p.Guide.TestFile, 1)] = []byte(p.Guide.Example); c.code != "" {
				p.Files[p.Guide.Source] = []byte(c.code)
			}
			report := stacktest.Verify(t, p.Files, p.Ledger).Report()
			for _, check := range report.Checks {
				assert.Empty(t, check.Findings, "%s: %s", c.goal, check.Name)
				if check.Name == task.Tests || check.Name == task.Smoke {
					assert.Equal(t, task.CheckOK, check.Status, check.Summary)
					assert.Empty(t, check.Notes)
				}
			}
			assert.True(t, report.Passed)
		})
	}
}
