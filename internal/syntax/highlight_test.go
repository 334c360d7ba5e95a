package syntax_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/internal/syntax"
)

func TestHighlightColoursEachLanguageAndLosesNoText(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"a.py":   {"def f(n: int):  # é\n    return f'é{n}', None", "keyword:def function:f type:int comment:# é keyword:return string:f'é string:' constant:None"},
		"a.go":   {"package a\nfunc f() int { return len(`x`) }", "keyword:package keyword:func function:f type:int keyword:return function:len string:`x`"},
		"a.js":   {"const a = /x/; // b", "keyword:const string:/x/ comment:// b"},
		"a.tsx":  {`let a: string = <p id="x">if</p>`, `keyword:let type:string tag:p property:id string:"x" tag:p`},
		"a.css":  {"@media print { .a { top: 1px } }", "keyword:@media type:a property:top constant:1px"},
		"a.HTML": {`<a id="x">if</a><script>let b</script>`, `tag:a property:id string:"x" tag:a tag:script keyword:let tag:script`},
		"a.toml": {"a = true", "property:a constant:true"},
		"a.json": {`{"a": 1}`, `string:"a" constant:1`},
		"a.txt":  {"def f(): pass", ""},
		"min.js": {strings.Repeat("f(1);", 2000), ""},
		"b.py":   {"", ""},
		"c.py":   {strings.Repeat("(\n", 5000) + strings.Repeat(")\n", 5000), ""},
	} {
		var whole strings.Builder
		var coloured []string
		for _, token := range syntax.Highlight(name, c.source) {
			if whole.WriteString(token.Text); token.Kind != "" {
				coloured = append(coloured, token.Kind+":"+token.Text)
			}
		}
		assert.Equal(t, c.source, whole.String(), name)
		assert.Equal(t, c.want, strings.Join(coloured, " "), name)
	}
}
