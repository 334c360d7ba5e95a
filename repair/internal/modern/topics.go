package modern

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"forge/internal/syntax"
)

// topic is one kind of modernisation.
type topic struct {
	name     string
	language syntax.Language
	// noun is what the summary counts.
	noun string
	// rules are Ruff's, or the analyzers of `go fix`. A language's last topic has all that no other names.
	rules []string
	// since is the version of the language that brought the new form, and sign shows the old one in a file. Tools say
	// nothing of it to a project that supports an older version.
	since, sign string
	words       words
}

// words are patterns for how a goal names a topic. Plain is a name of the new form that is also an ordinary word, and so
// counts only beside the old one. Obsolete is a name of the old form that is enough by itself.
type words struct{ current, plain, old, obsolete string }

const (
	fStrings  = "f-strings"
	ioutil    = "ioutil"
	letConst  = "let and const"
	templates = "template literals"
	shorthand = "object shorthand"
	includes  = "includes"
	exponent  = "exponent"
)

var allTopics = []topic{
	{name: fStrings, language: syntax.Python, noun: "f-string", rules: []string{"UP031", "UP032"}, words: words{
		current: `f[- ]?strings?`,
		old:     `(?:(?:%|percent|printf)(?:[- ]style)?[- ]?)?(?:string )?formatting|(?:str)?\.?format(?:\(\))?(?: strings)?|%|strings`,
	}},
	{
		name: "built-in generics", language: syntax.Python, noun: "built-in generic", rules: []string{"UP006", "UP035"},
		since: "3.9", sign: `\b(List|Dict|Set|FrozenSet|Tuple|Type)\[`,
		words: words{current: `built[- ]?in (?:generics|generic types|collection types)|pep[- ]?585(?: generics)?`, plain: `list|dict`, obsolete: `typing\.(?:list|dict|set|tuple)`},
	},
	{
		name: "union types", language: syntax.Python, noun: "union type", rules: []string{"UP007", "UP045"},
		since: "3.10", sign: `\b(Optional|Union)\[`,
		words: words{current: `(?:\w+ ?)?\| ?none|union (?:operator|syntax)|pep[- ]?604(?: unions)?`, plain: `\||union types`, old: `(?:typing\.)?(?:optional|union)(?:\[\w*\])?`},
	},
	{name: "other Python", language: syntax.Python, noun: "other Python form", rules: []string{"UP"}},

	{name: letConst, language: syntax.JavaScript, noun: "let or const declaration", words: words{
		current: `let(?: and | or | ?/ ?|, )const|const(?: and | or | ?/ ?|, )let`, plain: `let|const`, obsolete: `vars?`,
	}},
	{name: templates, language: syntax.JavaScript, noun: "template literal", words: words{
		current: `template (?:literals?|strings?)`, old: `(?:string )?concatenations?|strings`,
	}},
	{name: shorthand, language: syntax.JavaScript, noun: "shorthand key", words: words{current: `(?:object|property) shorthands?|shorthand properties`}},
	{name: includes, language: syntax.JavaScript, noun: "includes call", words: words{
		current: `(?:array|string)?\.includes(?:\(\))?|includes\(\)`, plain: `includes`, old: `\.?indexof(?:\(\))?`,
	}},
	{name: exponent, language: syntax.JavaScript, noun: "exponent operator", words: words{
		current: `exponent(?:iation)? operator|\*\* operator`, plain: `\*\*`, obsolete: `math\.pow(?:\(\))?`,
	}},

	{name: ioutil, language: syntax.Go, noun: "ioutil replacement", words: words{plain: `io(?: and | or |/)os|os(?: and | or |/)io|os|io`, obsolete: `(?:io/)?ioutil`}},
	{
		name: "any", language: syntax.Go, noun: "any type", rules: []string{"any"}, since: "1.18", sign: `\binterface ?\{\}`,
		words: words{plain: `any`, obsolete: `interface ?\{ ?\}|empty interfaces?`},
	},
	{
		name: "range over integers", language: syntax.Go, noun: "integer range", rules: []string{"rangeint"}, since: "1.22", sign: `\bfor \w+ := 0; \w+ < `,
		words: words{current: `range[- ]over[- ]int(?:eger)?s?`},
	},
	{name: "other Go", language: syntax.Go, noun: "other Go form"},
}

// phrases returns the patterns for the ways to ask for a topic. Each captures the words that do.
func (w words) phrases() (phrases []*regexp.Regexp) {
	either := func(patterns ...string) string {
		patterns = slices.DeleteFunc(patterns, func(pattern string) bool { return pattern == "" })
		if len(patterns) == 0 {
			return `[^\s\S]`
		}
		return "(?:(?:all|the|every|any|old|legacy|deprecated|modern|uses? of) )*[`'\"]?(?:" + strings.Join(patterns, "|") + ")[`'\"]?" +
			`(?: (?:calls?|declarations?|statements?|keywords?|packages?|functions|checks|syntax|usages?))?`
	}
	const (
		change  = `(?:replace|convert|change|switch|migrate|move|rewrite|turn|upgrade|update|swap|modernise|modernize)(?: from)? `
		into    = `(?:with|to use|to|into|by|as|for) `
		use     = `(?:use|prefer|adopt) `
		instead = `,? (?:instead of|rather than|in place of|over|for|not) `
		end     = `(?:$|[,;:)!]|\.(?: |$)| (?:and|in|across|throughout|everywhere|where|wherever|so|please)\b)`
	)
	current, named, old := either(w.current), either(w.current, w.plain), either(w.old, w.obsolete)
	old += `(?:(?:,| and| or) ` + old + `)*`
	for _, phrase := range []string{
		`(?:^|\s)(` + change + old + ` ` + into + named + `)` + end,
		`(?:^|\s)((?:` + use + `|using )?` + named + instead + old + `)` + end,
		`(?:^|\s)(` + change + into + current + `|` + use + current + `)(?:$|\W)`,
		`(?:^|\s)((?:replace|remove|drop|eliminate|avoid|get rid of|stop using|(?:migrate|move)(?: away)? from) ` + either(w.obsolete) + `)` + end,
		`(?:^\s*|[,:] |\band )(` + current + `)` + end,
	} {
		phrases = append(phrases, regexp.MustCompile(phrase))
	}
	return phrases
}

var (
	phrasesByTopic = sync.OnceValue(func() (all [][]*regexp.Regexp) {
		for _, t := range allTopics {
			all = append(all, t.words.phrases())
		}
		return all
	})
	// noRequest ends the words before a phrase that refuses a form, or only describes some code.
	noRequest = regexp.MustCompile(`(?:\b(?:not|never|no|without|avoid|stop|that|which)|n['’]t)(?: \w+)? ?$`)
)

// Topics returns the modernisations that a lower-case clause of a goal names, and the clause without the words that do.
func Topics(clause string) (topics []string, rest string) {
	rest = clause
	for i, phrases := range phrasesByTopic() {
		for _, phrase := range phrases {
			if at := phrase.FindStringSubmatchIndex(rest); at != nil && !noRequest.MatchString(rest[:at[2]]) {
				topics, rest = append(topics, allTopics[i].name), rest[:at[2]]+rest[at[3]:]
			}
		}
	}
	if len(topics) == 0 {
		return nil, clause
	}
	return slices.Compact(topics), strings.Join(strings.Fields(rest), " ")
}
