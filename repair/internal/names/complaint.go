package names

import (
	"regexp"
	"strings"
	"sync"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/repair/internal/scope"
)

// lack is what a tool found missing.
type lack uint8

const (
	aName lack = iota
	aMember
	aModule
)

// complaint is one missing thing in a finding.
type complaint struct {
	task.Finding
	lack lack
	name string
	// hints are the tool's own guesses.
	hints []string
}

// wordings are how tools say it. Q stands for a quotation mark, and N for the name.
var wordings = sync.OnceValue(func() (all [3][]*regexp.Regexp) {
	for lack, list := range [][]string{
		aName: {`Undefined name QNQ`, `[Nn]ame QNQ is not defined`, `Cannot find (?:name|namespace) QNQ`, `(?m:^|: )Q?NQ? is not defined`,
			`(?m)undefined: N(?:\s|$)`, `The Q?NQ? variable is undeclared`, `QNQ refers to a UMD global`},
		aMember: {`has no attribute QNQ`, `cannot import name QNQ`, `export named QNQ`, `Named export QNQ not found`, `exported member (?:named )?QNQ`,
			`Property QNQ does not exist`, `and QNQ does not exist in type`, `but QNQ does not exist in type`, `N\)? is not a (?:function|constructor)`,
			`has no field or method N`, `unknown field N`, `undefined: \w+\.N`, `nexpected keyword argument QNQ`},
		aModule: {`the project has no (\S+)`, `No module named Q([\w.]+)Q`, `module named Q([\w.]+)Q`, `Cannot find module Q([^'"]+)Q`},
	} {
		for _, wording := range list {
			all[lack] = append(all[lack], regexp.MustCompile(strings.NewReplacer(
				"Q", "[`'\"]", "[Nn]", "[Nn]", "Named", "Named", "No ", "No ", "N", `([\pL_$][\pL\d_$]*)`).Replace(wording)))
		}
	}
	return all
})

var hint = regexp.MustCompile(`(?:[Dd]id you mean(?: to write)?:?|maybe|but have|but does have (?:field|method)) ([^?)\n]+)`)

// complaints reads a finding.
func complaints(finding task.Finding) (all []complaint) {
	seen := map[string]bool{}
	for line := range strings.Lines(finding.Message) {
		var hints []string
		if match := hint.FindStringSubmatch(line); match != nil {
			hints = word.FindAllString(match[1], -1)
		}
		for kind, list := range wordings() {
			for _, wording := range list {
				if match := wording.FindStringSubmatch(line); match != nil && !seen[match[1]] {
					seen[match[1]], all = true, append(all, complaint{finding, lack(kind), match[1], hints})
				}
			}
		}
	}
	return all
}

func (c complaint) isOfGo() bool {
	return syntax.LanguageOf(c.File) == syntax.Go || strings.Contains(c.Message, ".go:")
}

var runtimeError = regexp.MustCompile(`\w+Error\b`)

// suspects returns the mentions that may be at fault, by file. An error at run time may lie in any file that was run.
func (c complaint) suspects(program *scope.Program, isAtFault func(*scope.Mention) bool) (byFile [][]*scope.Mention) {
	language := syntax.LanguageOf(c.File)
	for _, m := range program.Named(c.name) {
		isNear := m.Path() == c.File || runtimeError.MatchString(c.Message) && (language == "" || language == m.Scope.Module.Language)
		if !isNear || m.Scope.Module.Fault != nil || !isAtFault(m) {
			continue
		}
		if last := len(byFile) - 1; last >= 0 && byFile[last][0].Path() == m.Path() {
			byFile[last] = append(byFile[last], m)
		} else {
			byFile = append(byFile, []*scope.Mention{m})
		}
	}
	return byFile
}
