package modern

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/rewrite"
)

// script is a JavaScript or TypeScript file, with what the rest of its project tells of it.
type script struct {
	*syntax.File
	// mayBeGlobal says that its top-level variables may be properties of the global object.
	mayBeGlobal bool
	// hasOldLibrary says that TypeScript is set to a library without includes.
	hasOldLibrary bool
}

var scriptForms = map[string]func(script) []form{
	letConst: script.varForms, templates: script.concatenations, shorthand: script.repeatedKeys, includes: script.indexTests, exponent: script.powCalls,
}

var (
	moduleSign = regexp.MustCompile(`\brequire\(|\bmodule\.exports\b|\bexports\.`)
	globalSign = regexp.MustCompile(`\b(window|document|globalThis|self)\b`)
	oldTarget  = regexp.MustCompile(`(?i)"target"\s*:\s*"es(3|5|6|2015)"`)
	newLibrary = regexp.MustCompile(`(?i)"lib"\s*:\s*\[[^\]]*"es(next|201[6-9]|20[2-9]\d)`)
)

func (r *run) javaScript(ctx context.Context, files []string) error {
	hasPages := slices.ContainsFunc(r.project.Files, func(name string) bool { return strings.HasPrefix(strings.ToLower(path.Ext(name)), ".htm") })
	return r.settle(ctx, files, r.inTrees(func(file *syntax.File) (forms []form) {
		// A script that tests for a module system also runs without one.
		isModule := file.Root.Has("import_statement", "export_statement") || slices.Contains([]string{".mjs", ".cjs", ".mts", ".cts"}, path.Ext(file.Path)) ||
			moduleSign.MatchString(file.Source) && !strings.Contains(file.Source, "typeof module") && !strings.Contains(file.Source, "typeof exports")
		s := script{file, !isModule && (hasPages || globalSign.MatchString(file.Source)), r.hasOldLibrary(file.Path)}
		for _, t := range r.topics {
			if find := scriptForms[t.name]; find != nil {
				for _, f := range find(s) {
					f.topic = t.name
					forms = append(forms, f)
				}
			}
		}
		return forms
	}))
}

func (r *run) hasOldLibrary(name string) bool {
	for dir := name; dir != "." && strings.Contains(path.Ext(name), "ts"); {
		dir = path.Dir(dir)
		if settings, err := r.project.Folder.Text(path.Join(dir, "tsconfig.json")); err == nil {
			return oldTarget.MatchString(settings) && !newLibrary.MatchString(settings)
		}
	}
	return false
}

// replacing returns the form that puts another expression in the place of one.
func (s script) replacing(n *syntax.Node, what, expression string) form {
	f := form{at: n.Start, what: what, edits: []rewrite.Edit{rewrite.Replace(n, expression)}}
	statement := n.Enclosing("expression_statement")
	if before := strings.TrimSpace(s.Source[:n.Start]); statement != nil && statement.Start == n.Start && strings.ContainsAny(expression[:1], "(`[-+/") &&
		before != "" && !strings.ContainsAny(before[len(before)-1:], ";{") {
		f.why = "with no semicolon above, the new form would continue that statement"
	}
	return f
}
