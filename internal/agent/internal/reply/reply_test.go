package reply_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"forge/internal/agent/internal/reply"
)

var tools = []string{"read", "write", "check"}

// ticks lets a test write ´ for a backtick.
func ticks(text string) string { return strings.ReplaceAll(text, "´", "`") }

// read gives each action as its tool and its arguments' values, and checks that CRLF makes no difference.
func read(t *testing.T, text string) ([]string, reply.Reading) {
	t.Helper()
	reading := reply.Read(ticks(text), tools)
	assert.Equal(t, reading, reply.Read("\ufeff"+strings.ReplaceAll(ticks(text), "\n", "\r\n"), tools))
	var actions []string
	for _, action := range reading.Actions {
		words := []string{action.Tool}
		for _, key := range []string{"path", "content", "old", "new", "diff"} {
			if value := gjson.Get(action.Arguments, key); value.Exists() {
				words = append(words, strings.ReplaceAll(value.Str, "`", "´"))
			}
		}
		actions = append(actions, strings.Join(words, "|"))
	}
	return actions, reading
}

func assertActions(t *testing.T, text string, want ...string) {
	t.Helper()
	actions, reading := read(t, text)
	assert.Equal(t, want, actions, text)
	assert.Equal(t, reply.Reading{Actions: reading.Actions}, reading, text)
}

func TestAFileNameInBackticksBoldOrANumberedHeading(t *testing.T) {
	for _, line := range []string{
		"app/x.py", "´app/x.py´", "**app/x.py**", "**´app/x.py´**:", "**app/x.py:**", `"app/x.py"`, "'app/x.py'", "app/x.py:", "_app/x.py_",
		"# app/x.py", "### 1. ´app/x.py´", "2) app/x.py", "- app/x.py", "* **app/x.py**", "File: app/x.py", "**File:** ´app/x.py´",
		"### Step 2: Create ´app/x.py´", "Filename: app/x.py", "app/x.py (updated)", "📄 app/x.py", "--- app/x.py ---", "[app/x.py]",
		"./app/x.py", `app\x.py`, `.\app\x.py`, "app/x.py\n", "Here is the updated ´app/x.py´:", "I changed ´main´ in **app/x.py**.",
		"### ´app/x.py´\n\nThis holds the routes.\n", "´´´\napp/x.py\n´´´", "## The routes (´app/x.py´)",
	} {
		assertActions(t, "Sure.\n\n"+line+"\n´´´python\nx = 1\n´´´\nDone.", "write|app/x.py|x = 1\n")
	}
}

func TestAFileNameOnOrInTheFence(t *testing.T) {
	for _, start := range []string{
		"´´´python app/x.py", "´´´app/x.py", "´´´python:app/x.py", `´´´py title="app/x.py"`, "´´´{.python file=app/x.py}", "app/x.py: ´´´python",
		"´´´python\n# app/x.py", "´´´\n# filename: app/x.py", "´´´Python\napp/x.py", "app/x.py\n´´´python\napp/x.py",
	} {
		assertActions(t, start+"\nx = 1\n´´´", "write|app/x.py|x = 1\n")
	}
	assertActions(t, "´´´ts\n// filename: x.ts\nlet x\n´´´\n´´´html\n<!-- a.html -->\n<p>\n´´´", "write|x.ts|let x\n", "write|a.html|<p>\n")
	assertActions(t, "´´´python\n# a.py\na = 1\n\n# b.py\nb = 1\n´´´", "write|a.py|a = 1\n", "write|b.py|b = 1\n")
	assertActions(t, "a.py\n´´´python\n# a.py\na = 1\n´´´", "write|a.py|# a.py\na = 1\n")
}

func TestUnusualFileNames(t *testing.T) {
	for _, name := range []string{
		"Dockerfile", "Dockerfile.dev", "Makefile", ".gitignore", ".env", ".env.example", "go.mod", "__init__.py", "app/__main__.py", "App.js",
		"app/[id]/page.tsx", "app/(shop)/page.tsx", ".github/workflows/ci.yml", "bin/run", "données.csv", "x.py",
	} {
		assertActions(t, name+"\n´´´\nx\n´´´", "write|"+name+"|x\n")
		assertActions(t, "´´´ text "+name+"\nx\n´´´", "write|"+name+"|x\n")
	}
	assertActions(t, "**\\_\\_init\\_\\_.py**\n´´´python\n´´´", "write|__init__.py|")
	assertActions(t, "run.sh\n´´´bash\npython main.py\n´´´", "write|run.sh|python main.py\n")
}

func TestAPathWithDotsOrALeadingSlashIsLeftForTheToolToRefuse(t *testing.T) {
	for _, name := range []string{"../x.py", "a/../../x.py", "/tmp/x.py", "/etc/motd"} {
		assertActions(t, name+"\n´´´\nx\n´´´", "write|"+name+"|x\n")
	}
}

func TestProseIsNeverAPath(t *testing.T) {
	for _, line := range []string{
		"e.g.", "Node.js", "**Express.js**", "Output:", "Version 1.2", "v1.2", "Input/Output", "example.com", "https://example.com/a.js",
		"Save it as x.js", "Both ´a.js´ and ´b.js´ change:", "Here is ´x.py´:", "Append this to ´a.js´:", "Add this function to ´a.js´:",
		"Example usage of ´a.js´:", "´console.log´", "´node a.js´", "### GET /users", "### ´a.js´\nUsage:",
	} {
		actions, reading := read(t, line+"\n´´´js\nf()\n´´´")
		assert.Empty(t, actions, line)
		assert.Equal(t, []reply.Block{{Language: "javascript", Content: "f()\n"}}, reading.Unnamed, line)
	}
}

func TestAFenceWithOnlyALanguageTag(t *testing.T) {
	for tag, language := range map[string]string{"python": "python", "py": "python", "Dockerfile": "dockerfile", "node.js": "javascript", "": ""} {
		_, reading := read(t, "´´´"+tag+"\nimport os\n´´´")
		assert.Equal(t, reply.Reading{Unnamed: []reply.Block{{Language: language, Content: "import os\n"}}}, reading)
	}
}

func TestExamplesAreNeitherActionsNorUnnamed(t *testing.T) {
	for _, text := range []string{
		"Run main.py:\n´´´bash\npython main.py\n´´´", "Run ´main.py´:\n´´´\npython main.py\n´´´", "main.py\n´´´sh\npython main.py\n´´´",
		"Install ´requirements.txt´:\n´´´\npip install -r requirements.txt\n´´´", "Run ´run.sh´:\n´´´bash\n./run.sh\n´´´",
		"´´´console\n$ ls\n´´´", "Output:\n´´´text\n3\n´´´", "´´´\nmain.py\ntest_main.py\n´´´", "´´´python\n>>> f()\n´´´",
		"´´´bash\n# main.py\npython main.py\n´´´", "´´´json\n{\"name\": \"Ann\"}\n´´´", `It returns {"name": "read", "id": 1}.`, "Use ´´´x´´´ here.",
	} {
		assertActions(t, text)
	}
}

func TestFences(t *testing.T) {
	assertActions(t, "1. ´a.py´\n   ´´´python\n   if x:\n       y\n\n   ´´´\n2. b.py\n   ´´´python\nif x:\n    y\n   ´´´", "write|a.py|if x:\n    y\n\n", "write|b.py|if x:\n    y\n")
	assertActions(t, "a.md\n~~~\n´´´\n~~~\nb.md\n´´´´\n´´´\n´´´´", "write|a.md|´´´\n", "write|b.md|´´´\n")
}

func TestAFileThatHoldsItsOwnCodeFence(t *testing.T) {
	for _, readme := range []string{
		"# App\n\n´´´bash\nmake\n´´´\n\nMore.\n", "# App\n\nRun:\n\n´´´\nmake\n´´´\n\nMore.\n", "# App\n´´´\nmake\n´´´\n", "Plain.\n", "Plain.\n\n",
		"Text\n´´´\na\n´´´\nText\n´´´sh\nb\n´´´\n", "1. Run\n   ´´´\n   make\n   ´´´\n", "Files:\n´´´\nmain.py\n´´´\n", "See\n\nmain.py\n´´´python\nx\n´´´\n",
	} {
		for _, tag := range []string{"markdown", ""} {
			file, want := "README.md\n´´´"+tag+"\n"+readme+"´´´", "write|README.md|"+readme
			assertActions(t, file, want)
			assertActions(t, file+"\nThat is all.", want)
			assertActions(t, file+"\n\nRun it:\n´´´\nmake\n´´´", want)
			assertActions(t, file+"\n\na.py\n´´´\nx\n´´´", want, "write|a.py|x\n")
			assertActions(t, file+"\na.py\n´´´python\nx\n´´´", want, "write|a.py|x\n")
		}
	}
	source := "def f():\n    '''\n    ´´´\n    '''\nP = \"\"\"\n´´´\nx\n´´´\n´´´json\n{}\n´´´\n\"\"\"\n"
	assertActions(t, "a.py\n´´´python\n"+source+"´´´", "write|a.py|"+source)
}

func TestTheReplyStopsAtTheTokenLimit(t *testing.T) {
	for rest, want := range map[string]string{
		"b.py\n´´´python\ndef f(": "b.py", "´´´python\n# b.py\nx": "b.py", "b.py\n´´´python": "b.py", "´´´python\nx": "a block",
		"README.md\n´´´md\n´´´sh\nmake\n´´´\nMo": "README.md", "README.md\n´´´md\nRun:\n´´´\nmake\n´´´\nMo": "README.md",
		"README.md\n´´´md\nRun:\n´´´\nma": "README.md", "b.py\n<<<<<<< SEARCH\nx\n=======\ny": "b.py",
		`<tool_call>{"name": "write", "arguments": {"path": "b.py", "content": "x`: "a block",
	} {
		actions, reading := read(t, "a.py\n´´´python\nx\n´´´\n\n"+rest)
		assert.Equal(t, []string{"write|a.py|x\n"}, actions, rest)
		assert.Equal(t, want, reading.Unclosed, rest)
	}
	actions, reading := read(t, "a.py\n´´´python\nx\n\nb.py\n´´´python\ny\n´´´")
	assert.Equal(t, []string{"write|b.py|y\n"}, actions)
	assert.Equal(t, "a.py", reading.Unclosed)
}

func TestDiffsAndEdits(t *testing.T) {
	const hunk, header = "@@\n ´´´\n-a\n+b\n", "--- a/x.md\n+++ b/x.md\n"
	for _, start := range []string{"´´´diff\n" + header, "x.md\n´´´diff\n" + header, "x.md\n´´´diff\n"} {
		assertActions(t, start+hunk+"´´´", "patch|"+header+hunk)
	}
	assertActions(t, "´´´\n"+header+"-a\n´´´", "patch|"+header+"-a\n")
	assertActions(t, "fix.patch\n´´´diff\n"+header+"´´´", "write|fix.patch|"+header)
	const edit, want = "<<<<<<< SEARCH\na\n´´´\n=======\nb\n>>>>>>> REPLACE\n", "edit|x.py|a\n´´´\n|b\n"
	for _, text := range []string{"x.py\n´´´python\n" + edit + "´´´", "´´´\nx.py\n" + edit + "´´´", "x.py\n" + edit, "In ´x.py´:\n" + edit} {
		assertActions(t, text, want)
	}
	assertActions(t, "x.py\n´´´\n"+edit+"\n"+edit+"´´´\nAnd:\n´´´\n"+edit+"´´´", want, want, want)
}

func TestToolCalls(t *testing.T) {
	const call = `{"name": "read", "arguments": {"path": "a.py"}}`
	for _, text := range []string{
		"´´´tool\n" + call + "\n´´´", "´´´json\n" + call + "\n´´´", "´´´\n[" + call + "]\n´´´", call, "I will look. " + call + " Then more.",
		"<tool_call>\n" + call + "\n</tool_call>", "´´´xml\n<tool_call>" + call + "</tool_call>\n´´´", "a.py\n´´´json\n" + call + "\n´´´",
		`{"name": "read", "parameters": {"path": "a.py",},}`, `{"name": "read", "arguments": "{\"path\": \"a.py\"}"}`,
		`{"type": "function", "function": ` + call + `}`,
	} {
		assertActions(t, text, "read|a.py")
	}
	assertActions(t, "´´´tool\n{\"name\": \"fly\"}\n´´´\n"+call+"\na.py\n´´´\n´´´\n{\"name\": \"check\"}", "fly", "read|a.py", "write|a.py|", "check")
	assertActions(t, `{"name": "write", "arguments": {"content": "a`+"\n"+`}"}}`, "write|a\n}")
	assertActions(t, "call.json\n´´´json\n"+call+"\n´´´", "write|call.json|"+call+"\n")
}

func TestBrokenCallsAndEditsAreReported(t *testing.T) {
	for _, text := range []string{
		"´´´tool\nread a.py\n´´´", "´´´tool\n{\"name\": \"read\", \"arguments\": 3}\n´´´", "´´´tool\n{\"path\": \"a\"}\n´´´", `{"name": "read", "arguments": {path: 1}}`,
		"<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE", "a.py\n´´´\n<<<<<<< SEARCH\na\n=======\nb\n´´´",
	} {
		actions, reading := read(t, text)
		assert.Empty(t, actions, text)
		assert.Len(t, reading.Problems, 1, text)
	}
}

func TestReasoningAheadOfTheAnswer(t *testing.T) {
	answer := ticks("a.py\n´´´python\nTAG = '''\n</think>\n<think>\n'''\n´´´")
	for _, reasoning := range []string{
		"", "<think>Hm.</think>", "\n<thinking>\nHm.\n</thinking>\n\n", "Hm.\n</think>\n", "<think></think>\n<think>A 5\" nail.</think>\n",
		"<think>\nb.py\n´´´python\ndraft\n´´´\n</think>\n", "Is it ´</think>´ or not?</think>",
	} {
		assert.Equal(t, answer, reply.Answer(ticks(reasoning)+answer), reasoning)
	}
	assert.Equal(t, "Yes.", reply.Answer(ticks("<think>\n´´´python\ndraft\n</think>\nYes.")))
	assert.Empty(t, reply.Answer("<think>\nHm, and"))
	assertActions(t, "<think>\nb.py\n´´´python\ndraft\n´´´\n")
	assertActions(t, `{"name": "write", "arguments": {"content": "\"</think>"}}`, `write|"</think>`)
}

func TestJSON(t *testing.T) {
	const want = `{"a":["}//",{"b":1}]}`
	for _, text := range []string{
		want, "´´´json\n" + want + "\n´´´", "Use {braces} or {}: " + want + " Done.", `Unlike {"c": 1}:` + "\n´´´\n" + want + "\n´´´",
		"{ // it's {\n\"a\": [\"}//\", /* \" */ {\"b\": 1,},],\n}", `<think>{"c": 1}</think>` + want, "´´´json\n" + want, want + want,
	} {
		got, err := reply.JSON(ticks(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, string(got))
	}
	for text, want := range map[string]string{
		"None.": "no JSON object", `{"a": {"b": 1}, "c`: "never closes", `{"a": 1} {"b": 2}`: "several", `{a: {"b": 1}}`: "line 1",
		`{"a":` + strings.Repeat("[", 300) + strings.Repeat("]", 300) + "}": "more than 200 deep",
	} {
		_, err := reply.JSON(text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"<think>a</think>\n### ´a.md´\n´´´md title=a.md\nRun:\n´´´\nx\n´´´\n´´´", "´´´py\n# a.py\nx\n\n# b.py\n´´´\n´´´diff\n@@\n´´´",
		"a.py\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE", `<tool_call>{"name": "read", /**/ "arguments": "{\"a\": [1,]}"}`,
	} {
		f.Add(ticks(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		assert.True(t, strings.HasSuffix(text, reply.Answer(text)))
		for _, action := range reply.Read(text, tools).Actions {
			var arguments map[string]json.RawMessage
			require.NoError(t, json.Unmarshal([]byte(action.Arguments), &arguments))
			assert.NotEmpty(t, action.Tool)
		}
		if object, err := reply.JSON(text); err == nil {
			assert.True(t, json.Valid(object) && object[0] == '{')
		}
	})
}
