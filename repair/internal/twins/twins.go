// Package twins replaces unsafe calls with safe ones that do the same for ordinary input.
package twins

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// twin is one kind of unsafe code, with what replaces it.
type twin struct {
	topic string
	// words are those by which a goal names it.
	words string
	find  func(source) []*sweep.Finding
}

var twins = []twin{
	{"yaml", "yaml yaml.load yaml.load_all yaml.unsafe_load safe_load yaml.safe_load pyyaml", calls(loadYAML)},
	{"pickle", "pickle pickle.load pickle.loads marshal dill unpickling deserialisation deserialization", calls(unpickle)},
	{"eval", "eval literal_eval ast.literal_eval", calls(evaluate)},
	{"shell", "shell shell=true os.system os.popen popen subprocess execsync child_process child_process.exec exec.command", calls(runShell)},
	{"mktemp", "mktemp tempfile.mktemp mkstemp tempfile", calls(makeTemporary)},
	{"tls", "tls ssl certificate certificates verify=false rejectunauthorized insecureskipverify", checkCertificates},
	{"random", "random randomness math.random math/rand", calls(drawSecret)},
	{"buffer", "buffer", calls(newBuffer)},
	{"html", "innerhtml outerhtml textcontent", setHTML},
	{"hash", "md5 sha1 sha-1", calls(hashWeakly)},
}

// exec is the topic of a word that means running code in Python, and running a shell in JavaScript.
const exec = "exec"

// Topic returns the topic that a lower-case word of a goal names.
func Topic(word string) (topic string, ok bool) {
	word = strings.TrimSuffix(word, "()")
	for _, t := range twins {
		if slices.Contains(strings.Fields(t.words), word) {
			return t.topic, true
		}
	}
	if word == exec {
		return exec, true
	}
	return "", false
}

// source is a file under a twin's eye.
type source struct {
	*syntax.File
	project *rewrite.Project
	// isNamed tells that the goal named the topic. Then even a harmless use does not meet it.
	isNamed bool
}

// Replace returns the refactoring for some topics, or for all if none is given.
func Replace(topics ...string) rewrite.Refactoring {
	return func(ctx context.Context, p *rewrite.Project) (rewrite.Result, error) {
		for _, topic := range topics {
			if topic != exec && !slices.ContainsFunc(twins, func(t twin) bool { return t.topic == topic }) {
				return rewrite.Result{}, fmt.Errorf("%q is no topic of unsafe calls", topic)
			}
		}
		result, done, err := sweep.Run(ctx, p, func(file *syntax.File) (findings []*sweep.Finding) {
			meant := map[bool]string{true: "eval", false: "shell"}[file.Language == syntax.Python]
			for _, t := range twins {
				if isNamed := slices.Contains(topics, t.topic) || t.topic == meant && slices.Contains(topics, exec); isNamed || len(topics) == 0 {
					findings = append(findings, t.find(source{file, p, isNamed})...)
				}
			}
			return slices.DeleteFunc(findings, func(f *sweep.Finding) bool { return f == nil })
		})
		result.Summary = summary(done, len(result.Left) > 0)
		return result, err
	}
}

func summary(done []string, anyLeft bool) string {
	switch {
	case len(done) == 0 && anyLeft:
		return "no unsafe call could be replaced"
	case len(done) == 0:
		return "no such unsafe call was seen"
	}
	counts := map[string]int{}
	var parts []string
	for _, label := range done {
		if counts[label]++; counts[label] == 1 {
			parts = append(parts, label)
		}
	}
	for i, label := range parts {
		parts[i] = fmt.Sprintf("%s (%d)", label, counts[label])
	}
	return strings.Join(parts, "; ")
}

func calls(find func(source, syntax.Call) *sweep.Finding) func(source) []*sweep.Finding {
	return func(s source) (found []*sweep.Finding) {
		for _, call := range s.Calls {
			found = append(found, find(s, call))
		}
		return found
	}
}

// redirect makes a Python call go to a function of a module, and lets go of the imports that it used.
func (s source) redirect(f *sweep.Finding, call syntax.Call, module, function string) {
	f.Edits = append(f.Edits, rewrite.Replace(call.At(0), f.Module(s.File, call.Node, module)+"."+function))
	release(f, call.At(0))
}

// release lets go of the import behind a name, if the edits remove its last use.
func release(f *sweep.Finding, name *syntax.Node) {
	if name.Class() == syntax.Name {
		f.Orphans = append(f.Orphans, name.Text)
	} else if name.Class() == syntax.Member {
		f.Unused = append(f.Unused, name.At(0).Text)
	}
}

// without returns the edit that takes out an argument other than the first.
func without(argument *syntax.Node) rewrite.Edit {
	siblings := argument.Parent.Children
	return rewrite.Edit{Start: siblings[slices.Index(siblings, argument)-1].End(), End: argument.End()}
}

// purpose returns the names that say what an expression is for: what it is assigned to, and its function.
func purpose(n *syntax.Node) (target, function string) {
	for outer := n; outer != nil && target == "" && outer.Class() != syntax.Block; outer = outer.Parent {
		if outer.Class() == syntax.Assignment || outer.Class() == syntax.Pair {
			target = origins.LastWord(outer.At(0))
		}
	}
	within := n.Within(syntax.Function)
	if function = within.Child("name").Source(); function == "" && within != nil && within.Parent.Class() == syntax.Assignment {
		function = origins.LastWord(within.Parent.At(0))
	}
	return target, function
}
