package guided

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/agent"
	"forge/internal/testkit"
	"forge/synth"
)

func TestTestsMustBeAboutTheirClause(t *testing.T) {
	const other = "def test_other():\n    assert slug('A b') == 'a-b'\n"
	for _, c := range []struct{ clause, tests, fault string }{
		{`slug(s) of "A b" gives "a-b"`, "def test_a():\n    assert slug('A b') == 'a-b'\n    assert slug('') == ''\n", ""},
		{`It prints "Hello, <name>!"`, "def test_a():\n    assert run() == 'Hello, Ada!'\n", ""},
		{"slug(s) and cut(s, n)", "from m import cut\ndef test_cut():\n    assert slug('x')  # cut\n", "spells out: cut."},
		{"It raises ValueError", "def test_a():\n    assert slug('x')\n", "spells out: ValueError."},
		{"It is cached", "def test_cached():\n    assert slug('A b') == 'a-b'\n", "only repeats"},
	} {
		b := Build{
			Agent:   agent.New(agent.Config{Folder: testkit.Folder(t, map[string]string{"test_1.py": other, "test_2.py": c.tests})}),
			Project: &synth.Project{Kind: "library"},
		}
		fault := b.unheeded(&clause{text: c.clause, file: "test_2.py"}, []*clause{{file: "test_1.py"}})
		assert.Contains(t, fault, c.fault, c.clause)
		assert.Equal(t, c.fault == "", fault == "", c.clause)
	}
}
