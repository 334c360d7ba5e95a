package packages

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/internal/text"
)

// This file finds the packages that a caller's words name as dependencies. When in doubt, a word names none.

// mention is a package's name, perhaps with a version.
type mention struct{ name, operator, version string }

func (m mention) isRange() bool { return strings.ContainsAny(m.operator, "<>~^") }

func (m mention) isOf(p Package) bool {
	eco := ecosystems[p.Stack]
	return eco.key(m.name) == eco.key(p.Name) || p.Stack == "go" && (eco.provides(m.name, p.Name) && strings.Count(m.name, "/") > 1 || eco.provides(p.Name, m.name)) ||
		slices.ContainsFunc(p.Imports, func(imported string) bool { return strings.EqualFold(imported, m.name) })
}

// The parts that phrases are made of.
const (
	quote   = "[`'\"“”‘’*]*"
	name    = `@?[a-z0-9](?:[\w./~-]*[a-z0-9])?`
	number  = `\d+(?:\.\d+)*(?:[a-z]+\d+|[.-][a-z][\w.-]*\w|-\d{14}-\w+)?`
	between = `==|@[\^~]?|[<>~]=|[<>]| version | `
	item    = quote + name + `(?:\[[\w,-]+\])?` + quote + `(?:(?:` + between + `)v?` + number + `)?` + quote
	items   = `(` + item + `(?:(?:,? and |, ?| & )` + item + `)*)`
	noun    = `(?:(?:python|pypi|pip|npm|node|go) )?(?:packages?|library|libraries|lib|framework|dependency|dependencies)\b`
	use     = `\b(?:using|uses?|depends? on|depending on|install) `
	with    = `(?:` + use + `|\b(?:with|via|through|requires?|built on|based on) )`
	// end is what follows a whole name. In "using binary search", "binary" is only the start of one.
	end       = `(?:$|[,;:)!?]|\.(?: |$)| \(| (?:for|to|as|and|in|from|on|with|so|that|which|when)\b)`
	installer = `(?:pip3? install|(?:npm|pnpm) (?:install|add|i)|(?:yarn|uv|poetry) add|go get)(?: -[\w-]+)* `
)

type grammar struct {
	// Each of the phrases captures a list of items.
	phrases []*regexp.Regexp
	// command captures the arguments of an install command that is a whole line, or is quoted.
	command, alone, item, refusal *regexp.Regexp
}

var english = sync.OnceValue(func() (g grammar) {
	compile := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)` + pattern) }
	for _, phrase := range []string{
		use + items + end,
		with + `(?:the )?` + items + ` ` + noun,
		use + `the ` + items + ` modules?\b`,
		with + `the ` + noun + ` (?:called |named )?` + items + end,
		`\b(?:add|with) ` + items + ` as (?:a )?(?:dev )?dependenc`,
		`(?:^\W*|\. )(?:dependencies|libraries|packages): ?` + items + end,
		`\b` + installer + `(` + item + `)`,
		`(?:^|[\s(,` + "`" + `'"])(` + name + `(?:==|@)v?\d+\.` + number + `)`,
		`\bwith (` + quote + `(?:@[\w.-]+|[\w-]+\.[\w.-]+/[\w.-]+)/[\w./-]*\w(?:@v?` + number + `)?)`,
	} {
		g.phrases = append(g.phrases, compile(phrase))
	}
	argument := strings.ReplaceAll(item, "`", "")
	g.command = compile("(?:^\\W*|`)" + installer + `(` + argument + `(?: ` + argument + `)*)(?:` + "`|$)")
	g.alone = compile(`^(?:[-*•] |\d+[.)] )?(` + item + `)\.?$`)
	g.item = compile(`(` + name + `)(?:\[[\w,-]+\])?` + quote + `(?:(` + between + `)v?(` + number + `))?`)
	g.refusal = compile(`(?:\b(?:not|never|no|without|avoid|avoiding|instead of|rather than|stop|remove|drop)|n['’]t)(?: [\w-]+){0,2} ?$`)
	return g
})

// vague words stand where a package's name could, and mean something else.
var vague = text.Words(`a an the and or it its them this that these those any some no only just one each all both either my our your their
	own same other another such then also first standard builtin built-in external third-party existing following latest new plain pure
	python python3 node nodejs node.js go golang javascript js pip npm pypi github library libraries package packages module modules
	framework dependency dependencies stdlib stdin stdout stderr cli api rest http https html css json csv xml sql sqlite utf-8 utf8 ascii
	unicode utc regex regexes recursion iteration memoization memoisation caching threads processes generators iterators classes functions
	closures decorators callbacks promises channels goroutines generics interfaces loops lists arrays maps sets dictionaries strings
	integers floats decimals numbers files folders flags options arguments tabs spaces commas colours colors types tests test testing docs
	documentation docstrings comments readme logging pagination search sorting filtering validation authentication auth login
	async await fast simple secure typed docker bfs dfs sha256 sha-256 md5 print return exit save sort count
	before after to for as in from on with so if when is are must should`)

func isVague(word string) bool { return vague[strings.ToLower(word)] }

// namedIn returns the packages that a goal and its requirements name.
func namedIn(asked string) (named []mention) {
	g := english()
	add := func(list string) {
		for _, match := range g.item.FindAllStringSubmatch(list, -1) {
			if !isVague(match[1]) {
				named = append(named, mention{match[1], match[2], match[3]})
			}
		}
	}
	for i, line := range strings.Split(strings.TrimSpace(string(text.Decode([]byte(asked)))), "\n") {
		line = strings.Join(strings.Fields(line), " ")
		if match := g.alone.FindStringSubmatch(line); match != nil && i > 0 { // a goal of one word names what to build
			add(match[1])
		}
		if match := g.command.FindStringSubmatch(line); match != nil && !slices.ContainsFunc(strings.Fields(match[1]), isVague) {
			add(match[1])
		}
		for _, phrase := range g.phrases {
			for _, at := range phrase.FindAllStringSubmatchIndex(line, -1) {
				if !g.refusal.MatchString(line[max(0, at[0]-80):at[0]]) {
					add(line[at[2]:at[3]])
				}
			}
		}
	}
	return named
}
