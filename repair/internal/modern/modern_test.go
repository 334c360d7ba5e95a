package modern_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"forge/internal/task"
	"forge/internal/testkit"
	"forge/internal/toolchain"
	"forge/repair/internal/modern"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/rewrite/rewritetest"
)

// twice modernises the topics that a case asks for, and holds that doing so again changes nothing.
func twice(t *testing.T) func(rewritetest.Case) rewrite.Refactoring {
	return func(c rewritetest.Case) rewrite.Refactoring {
		topics, _ := modern.Topics(c.Ask)
		return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
			first, err := modern.Modernise(topics...)(ctx, p)
			if err != nil {
				return first, err
			}
			before, _ := p.Folder.Hash()
			second, err := modern.Modernise(topics...)(ctx, p)
			after, _ := p.Folder.Hash()
			assert.Equal(t, before, after)
			assert.Equal(t, first.Left, second.Left)
			return first, err
		}
	}
}

func TestWithNoTool(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/trees.txtar", nil, twice(t))
}

func TestWithTools(t *testing.T) {
	t.Parallel()
	rewritetest.Run(t, "testdata/tools.txtar", testkit.Battery(t).Tools, twice(t))
}

func TestLineEndsStayAndTheSummaryCounts(t *testing.T) {
	t.Parallel()
	folder := testkit.Folder(t, map[string]string{
		"a.py":     "\uFEFFfrom typing import List\r\n\r\né: List[str] = ['é', '{}'.format(1), 'é{}'.format(id)]\r\n",
		"a.js":     "var a = 1;\r\n",
		"a.min.js": "var a = 1;",
	})
	p, err := rewrite.Open(folder, testkit.Battery(t).Tools, nil)
	require.NoError(t, err)
	result, err := modern.Modernise()(t.Context(), p)
	require.NoError(t, err)
	assert.Equal(t, rewrite.Result{Summary: "modernised: 2 f-strings, 1 built-in generic, 1 let or const declaration; 1 generated file not read"}, result)
	got, _ := folder.Read("a.py", rewrite.MaxSourceBytes)
	assert.Equal(t, "\uFEFFé: list[str] = ['é', f'{1}', f'é{id}']\r\n", string(got))
}

func TestAMissingToolIsAnError(t *testing.T) {
	t.Parallel()
	p, err := rewrite.Open(testkit.Folder(t, map[string]string{"a.py": ""}), toolchain.New(testkit.Sandbox(t), t.TempDir(), "no-such-python"), nil)
	require.NoError(t, err)
	_, err = modern.Modernise()(t.Context(), p)
	assert.Equal(t, task.ToolMissing, task.CodeOf(err))
}

func TestTopics(t *testing.T) {
	t.Parallel()
	for clause, want := range map[string][2]string{
		"use f-strings": {"f-strings", ""},
		"convert % formatting and .format() calls to f-strings in db.py": {"f-strings", "in db.py"},
		"use f-strings instead of str.format":                            {"f-strings", ""},
		"replace var with let and const":                                 {"let and const", ""},
		"replace all `var` declarations with const":                      {"let and const", ""},
		"get rid of var":               {"let and const", ""},
		"convert to template literals": {"template literals", ""},
		"replace ioutil":               {"ioutil", ""},
		"replace the deprecated io/ioutil package with io and os":   {"ioutil", ""},
		"use any instead of interface{}":                            {"any", ""},
		"replace interface{} with any":                              {"any", ""},
		"use built-in generics":                                     {"built-in generics", ""},
		"use x | none instead of optional":                          {"union types", ""},
		"use includes rather than indexof":                          {"includes", ""},
		"modernise the code to use f-strings and built-in generics": {"f-strings, built-in generics", "modernise the code to and"},
	} {
		topics, rest := modern.Topics(clause)
		assert.Equal(t, want, [2]string{strings.Join(topics, ", "), rest}, clause)
	}
	for _, clause := range []string{
		"use any library", "do not use f-strings", "replace f-strings with format", "replace let with var", "replace var with a getter",
		"remove unused vars", "replace any with interface{}", "rename var to total", "parameterise the queries built with f-strings",
		"replace sql that uses f-strings", "fix the queries that use f-strings", "fix queries using template literals",
	} {
		topics, rest := modern.Topics(clause)
		assert.Empty(t, topics, clause)
		assert.Equal(t, clause, rest)
	}
}
