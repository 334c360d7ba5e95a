package packages

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"forge/internal/task"
	"forge/internal/text"
)

//go:embed known/*.txt
var builtIn embed.FS

// Known is the packages that may be installed though the caller did not name them. It is safe for concurrent use.
type Known struct {
	// lists returns each stack's packages, the operator's first.
	lists func() map[string][]Package
}

// Load returns the built-in lists, with the additions and overrides in the operator's file, if extra names one.
func Load(extra string) (*Known, error) {
	var own []Package
	if extra != "" {
		data, err := os.ReadFile(extra)
		if err == nil {
			own, err = parse(extra, data)
		}
		if err != nil {
			return nil, task.Errorf(task.InvalidRequest, "FORGE_KNOWN_PACKAGES: %v", err)
		}
	}
	return &Known{lists: sync.OnceValue(func() map[string][]Package { return merge(own) })}, nil
}

// merge lays the operator's entries over the built-in ones. An override keeps the imports and types that it leaves out.
func merge(own []Package) map[string][]Package {
	slices.Reverse(own) // of two lines, the later counts
	lists := map[string][]Package{}
	for stack, eco := range ecosystems {
		data, _ := builtIn.ReadFile("known/" + stack + ".txt")
		entries, _ := parse(stack, data) // a test holds that they parse
		var list []Package
		for _, p := range slices.Concat(own, entries) {
			i := slices.IndexFunc(list, func(other Package) bool { return eco.key(other.Name) == eco.key(p.Name) })
			switch {
			case p.Stack != stack:
			case i < 0:
				list = append(list, p)
			default:
				list[i].inherit(p)
			}
		}
		for i, p := range list {
			list[i].inherit(Package{Imports: []string{eco.importOf(p.Name)}})
		}
		lists[stack] = list
	}
	return lists
}

func (p *Package) inherit(from Package) {
	if p.Imports == nil {
		p.Imports = from.Imports
	}
	if p.Types == nil {
		p.Types = from.Types
	}
}

// parse reads a list: lines of "NAME VERSION [import=A,B] [types=NAME@VERSION]", each under a "[STACK]".
func parse(file string, data []byte) (list []Package, _ error) {
	stack := ""
	for i, line := range strings.Split(string(text.Decode(data)), "\n") {
		line, _, _ = strings.Cut(line, "#")
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		var err error
		if strings.HasPrefix(line, "[") {
			if stack = strings.ToLower(strings.Trim(line, "[] \t")); ecosystems[stack].title == "" {
				err = fmt.Errorf("%.40s is not [python], [node] or [go]", line)
			}
		} else {
			var p Package
			p, err = parseEntry(stack, strings.Fields(line))
			list = append(list, p)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
		}
	}
	return list, nil
}

func parseEntry(stack string, words []string) (Package, error) {
	eco, isStack := ecosystems[stack]
	if !isStack {
		return Package{}, errors.New("a package comes under [python], [node] or [go]")
	}
	name, version, options := words[0], "", words[1:]
	if len(options) > 0 && !strings.Contains(options[0], "=") {
		version, options = options[0], options[1:]
	}
	p := Package{Stack: stack}
	if p.Name, p.Version = eco.split(name, version); !eco.name.MatchString(p.Name) || !eco.version.MatchString(p.Version) {
		return p, fmt.Errorf("%.100q is not a %s package's name and one exact version", strings.TrimSpace(name+" "+version), eco.title)
	}
	for _, option := range options {
		key, value, _ := strings.Cut(option, "=")
		switch at := strings.LastIndex(value, "@"); {
		case strings.EqualFold(key, "import") && value != "":
			p.Imports = strings.FieldsFunc(value, func(r rune) bool { return r == ',' })
		case strings.EqualFold(key, "types") && at > 0:
			types, err := parseEntry(stack, []string{value[:at], value[at+1:]})
			if p.Types = &types; err != nil {
				return p, err
			}
		default:
			return p, fmt.Errorf("%.100q is neither import=A,B nor types=NAME@VERSION", option)
		}
	}
	return p, nil
}
