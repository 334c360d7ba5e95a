package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/engine"
	"forge/internal/task"
)

// These replies have the shapes of those that SmolLM2-135M gives. Its endless loops are in the tests of internal/model.

func pathless(code string) string { return "```python\n" + code + "\n```\n" }

func TestATinyModelsOdditiesDoNotStopABuild(t *testing.T) {
	t.Parallel()
	const stub, test = "def shout(text: str) -> str:\n    return text", "def test_shouts():\n    assert shout('hey') == 'HEY'"
	const usage = "Example usage:\n```python\nprint(shout('hey'))  # Output: HEY\n```\n"
	built, transcript := guide(t, engine.Request{Goal: shoutGoal}, script{
		tests: []string{
			"Here is the module:\n" + strings.Repeat(pathless(stub), 3) + usage,
			pathless(test), // with no import
			pathless("from loud import shout\n" + test),
		},
		code: []string{
			usage,
			pathless("import pytest\n" + stub),
			pathless(stub+".upper()") + "Or, more simply:\n" + pathless(stub) + usage,
		},
	})
	requireCompleted(t, built, transcript)
	assert.Contains(t, transcript, "a missing name or import")
	assert.Equal(t, 6, built.Usage.Calls)
}

func TestATinyModelThatOnlyRepeatsItselfFailsHonestly(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]string{
		"nothing":                      "",
		"the goal again":               shoutGoal,
		"a plan":                       "Step 1: Write the module.\n\nStep 2: Write the tests.\n\nStep 3: All tests pass.",
		"right code, and never a test": pathless("def shout(text):\n    return text.upper()"),
		"a stammer with an open fence": "```python\nfrom loud import " + strings.Repeat("shoutNotSupported, ", 12),
		"a docstring":                  "loud.py\n" + pathless(`"""The module."""`),
	} {
		t.Run(name, func(t *testing.T) {
			built, _ := guide(t, engine.Request{Goal: shoutGoal}, script{tests: []string{reply, reply, reply, reply, reply, reply, reply, reply}})
			require.Equal(t, task.Failed, built.State)
			assert.Equal(t, task.ChecksFailed, *built.Error, *built.ErrorMessage)
			assert.LessOrEqual(t, built.Usage.Calls, 5)
		})
	}
}
