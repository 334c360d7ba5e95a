package wish

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/modern"
	"forge/repair/internal/names"
	"forge/repair/internal/queries"
	"forge/repair/internal/secrets"
	"forge/repair/internal/twins"
)

// kind is one thing that a clause can ask for.
type kind struct {
	name string
	// cue must match the clause, and each of its words must be in the vocabulary, or idle.
	cue        *regexp.Regexp
	vocabulary text.Set
	// reverse matches a clause that has the right words, and asks for the opposite.
	reverse *regexp.Regexp
	// unwanted matches what the refactoring does away with, which a clause cannot ask to have.
	unwanted *regexp.Regexp
	// own, if set, first takes out the words that the refactoring reads for itself, and returns what they stand for.
	own  func(clause string) (topics []string, rest string)
	wish func(topics []string) Wish
}

// idle words ask for nothing in any clause.
var idle = text.Words(`a an the all any every each this that these those our my its their it them they we i you is are be been being
	to of in on for from with into by as at so such via through across throughout everywhere where wherever which and or also then
	please kindly can could would should must need needs want like make makes sure ensure ensuring let's lets just always now
	use uses used using refactor refactoring refactored rewrite rewriting update updating change convert converting switch migrate
	replace replacing turn apply adopt prefer instead rather than code codebase project source file files module modules app application
	repo repository service script scripts python go golang javascript typescript js ts node existing current whole entire proper properly
	possible appropriate applicable necessary better readability clarity maintainability consistently thanks there has have`)

// wary words give the reason for a change that concerns security.
const wary = ` security secure securely safe safer safely safety unsafe insecure dangerous vulnerable vulnerability vulnerabilities risk risks
	attack attacks prevent preventing avoid avoiding eliminate fix fixing remove removing stop protect against get rid no harden hardening `

// undoing leads into what a clause wants gone.
const undoing = `\b(remove|removing|replace|replacing|stop using|avoid|eliminate|instead of|rather than|rid of|no) (the |all |any )*`

var kinds = []kind{
	{
		name:     "sql",
		reverse:  regexp.MustCompile(undoing + `(parameteri|parametri|prepared|bind|bound|placeholder)`),
		unwanted: regexp.MustCompile(`f-?strings?|concatenat|interpolat|format|sprintf|template|\braw\b`),
		cue: regexp.MustCompile(`parameteri[sz]|parametri[sz]|\bsqli\b|sql.injection|prepared statement|(bind|bound|query|sql) param|bind variables|\bquer(y|ies)\b.*injection|` +
			`\b(stop|avoid|no)\b.*(\b(sql|queries)\b.*(f-?string|concatenat|format|interpolat)|(f-?string|concatenat|format|interpolat).*\b(sql|queries)\b)|` +
			`\b(sql|quer(y|ies))\b.*\b(placeholders?|parameters|params)\b|\b(placeholders?|parameters)\b.*\b(sql|quer(y|ies))\b`),
		vocabulary: text.Words(wary + `parameterize parameterise parameterized parameterised parametrize parametrise parametrized parametrised
			parameterizing parameterising parameterization parameterisation parameter parameters params placeholder placeholders prepared bind bound
			binding variables sql sqli database db query queries statement statements injection injections raw
			dynamic built build building constructed string strings string-built string-formatted string-concatenated f-string f-strings fstrings
			format formatted formatting concatenation concatenated concatenating interpolation interpolated template literals literal sprintf
			fmt.sprintf value values input inputs user pass passed passing call calls access layer execute pattern patterns including clauses`),
		wish: func([]string) Wish { return Wish{Do: queries.Parameterise, Against: []string{"sql-from-strings"}} },
	},
	{
		name:       "async",
		reverse:    regexp.MustCompile(undoing + `async`),
		cue:        regexp.MustCompile(`\b(async|asynchronous|asynchronously)\b.*\b(sessions?|database|db|quer(y|ies)|connections?)\b|\b(sessions?|database|db|quer(y|ies))\b.*\basync`),
		vocabulary: text.Words(`async asynchronous asynchronously await session sessions database db query queries connection connections access calls layer`),
		wish:       func([]string) Wish { return Wish{Do: queries.SeeAsync} },
	},
	{
		name:     "secrets",
		reverse:  regexp.MustCompile(undoing + `env|^(move|take|pull|remove)( \S+){0,4} (from|out of) (the )?env|^hard.code\b`),
		unwanted: regexp.MustCompile(`hard.?cod|literal|inline|plaintext|embedded`),
		cue: regexp.MustCompile(`\b(secrets?|credentials?|passwords?|keys?|tokens?)\b.*\b(env|environment|environ|getenv|env-vars?)\b|` +
			`\b(env|environment)\b.*\b(secrets?|credentials?|passwords?|keys?|tokens?)\b|hard.?cod.*\b(secrets?|credentials?|passwords?|keys?|tokens?)\b|` +
			`(externali[sz]e|out of).*\b(secrets|credentials)\b|\b(secrets|credentials)\b.*\bout of\b`),
		vocabulary: text.Words(wary + `move moving moved extract externalize externalise read reading load loaded take put store pull out hard-coded hardcoded hard coded coding hardcoding hard-coding
			secret secrets credential credentials password passwords key keys token tokens api api-key access auth database db env environment
			variable variables var vars env-var env-vars os.environ os.getenv process.env value values embedded inline plaintext literal literals other`),
		wish: func([]string) Wish { return Wish{Do: secrets.ToEnvironment, Against: []string{"secrets"}} },
	},
	{
		name: "unused",
		cue:  regexp.MustCompile(`\b(remov\w+|delet\w+|drop|strip|prune|clean\w*|eliminate|rid|no)\b.*\b(unused|dead|unreachable|unreferenced|never (used|called))\b`),
		vocabulary: text.Words(`remove removing removed delete deleting drop strip prune clean cleanup up out eliminate get rid no unused dead unreferenced
			private top-level definitions declarations statements including other anything never called`),
		own: wordsFor(map[string]string{
			"import imports": "imports", "variable variables vars locals local constants": "variables", "function functions helper helpers": "functions",
			"class classes types": "classes", "unreachable": "unreachable",
		}),
		wish: func(topics []string) Wish {
			w := Wish{Do: names.RemoveUnused(topics...), Aim: Remove}
			if len(topics) == 0 || slices.Contains(topics, "imports") {
				w.Against = []string{"F401"}
			}
			return w
		},
	},
	{
		name:     "twins",
		reverse:  regexp.MustCompile(undoing + `(yaml\.|ast\.)?(safe|literal_eval|json\.parse|execfile|textcontent)|shell scripts?`),
		unwanted: regexp.MustCompile(`\b(eval|exec|md5|sha-?1|pickle|innerhtml|mktemp|unsafe|insecure)\b|yaml\.load|os\.(system|popen)|shell=true|verify=false`),
		cue:      regexp.MustCompile(`\b(unsafe|insecure|dangerous|risky)\b|\b(replac\w+|remov\w+|avoid|fix|instead|rid|stop|eliminate)\b.*` + topicMark + `|` + topicMark + `.*\binstead\b`),
		vocabulary: text.Words(wary + `risky call calls function functions api apis usage usages pattern patterns alternative alternatives equivalent
			equivalents twin twins version versions variant variants counterpart counterparts ones other subprocess subprocess.run argument arguments list
			lists literal_eval ast.literal_eval safe_load yaml.safe_load json.parse execfile textcontent command commands injection loading`),
		own: func(clause string) (topics []string, rest string) {
			return marked(clause, twins.Topic)
		},
		wish: func(topics []string) Wish {
			if len(topics) > 0 {
				return Wish{Do: twins.Replace(topics...)}
			}
			return Wish{Do: twins.Replace(), Against: []string{"eval", "shell-from-strings", "unsafe-deserialisation", "tls-unchecked"}}
		},
	},
	{
		name:     "modern",
		unwanted: regexp.MustCompile(`\b(var|ioutil|old|older|legacy|outdated)\b|interface\{\}|\bformat\b|concatenat`),
		cue:      regexp.MustCompile(`moderni[sz]|\bmodern\b|\b(old|legacy|outdated|old-style) (syntax|idioms|constructs)|pyupgrade|` + topicMark),
		vocabulary: text.Words(`modernize modernise modernizing modernising modern modernization upgrade old old-style older legacy outdated newer new latest
			syntax idiom idioms idiomatic construct constructs style language feature features pyupgrade bring up date type hints annotations 3 3.11 es6 es2015 es6+ etc`),
		own: func(clause string) ([]string, string) {
			topics, rest := modern.Topics(clause)
			return topics, rest + strings.Repeat(" "+topicMark, min(1, len(topics)))
		},
		wish: func(topics []string) Wish { return Wish{Do: modern.Modernise(topics...)} },
	},
	{
		name:       "spare",
		cue:        regexp.MustCompile(`^(do not|don't|never|without) (chang|touch|modify|edit)\w* (any |the |existing )*tests?( files)?$|^(leave|keep) (the )?tests (alone|unchanged|untouched|as they are)$`),
		vocabulary: text.Words(`do not don't never without changing touch touching modify modifying edit editing test tests leave keep alone unchanged untouched`),
		wish:       func([]string) Wish { return Wish{Aim: SpareTests} },
	},
	{
		name: "unbroken",
		cue: regexp.MustCompile(`\b(keep|preserv|maintain|retain|not|don't|without|no)\w*\b.*\b(behaviou?r|functionality|break|breaking|working)\b|` +
			`\btests?\b.*\b(pass|passing|green)\b|\b(behaviou?r|functionality)\b.*\b(same|unchanged|identical)\b`),
		vocabulary: text.Words(`keep keeping preserve preserving maintain maintaining retain do not don't without no changing changes altering behavior behaviour
			functionality break breaking anything everything working test tests still pass passing green continue same unchanged identical intact stay stays remain exactly`),
		wish: func([]string) Wish { return Wish{Aim: Unbroken} },
	},
}

// topicMark stands for the words that a kind's own reader took.
const topicMark = "§"

var word = regexp.MustCompile(`[\pL\d_§][\pL\d_.'=/+-]*`)

func wordsOf(clause string) []string {
	words := word.FindAllString(clause, -1)
	for i := range words {
		words[i] = strings.TrimRight(words[i], ".'")
	}
	return words
}

func marked(clause string, topicOf func(string) (string, bool)) (topics []string, rest string) {
	words := wordsOf(clause)
	for i, w := range words {
		if topic, ok := topicOf(w); ok && !idle[w] {
			topics, words[i] = append(topics, topic), topicMark
		}
	}
	return topics, strings.Join(words, " ")
}

// wordsFor takes the topic of each list of words. The cue still sees them.
func wordsFor(lists map[string]string) func(string) ([]string, string) {
	return func(clause string) ([]string, string) {
		topics, rest := marked(clause, func(w string) (string, bool) {
			for list, topic := range lists {
				if slices.Contains(strings.Fields(list), w) {
					return topic, true
				}
			}
			return "", false
		})
		if allOfIt.MatchString(clause) {
			topics = nil
		}
		return topics, rest
	}
}

var allOfIt = regexp.MustCompile(`\b(unused|dead) code\b|\bunused.*\band code\b`)

// porting matches a clause whose words are all idle, and that still asks for something.
var porting = regexp.MustCompile(`\b(convert|migrate|rewrite|switch|turn|change)\w* (it |this |the |code |project |app |service |everything |all |files? )*(to|in|into) (python|go|golang|javascript|typescript|js|ts|node|modules)\b`)

// sameAs brings wordings to those that the kinds know.
var sameAs = []struct {
	pattern *regexp.Regexp
	plain   string
}{
	{regexp.MustCompile(`node\.js`), "node"},
	{regexp.MustCompile(`^(please )?(do not|don't|never) (hard-?code|hard code)\b`), "avoid hardcoding"},
	{regexp.MustCompile(`^(please )?(do not|don't|never) (use|build)\b`), "avoid"},
	{regexp.MustCompile(`\b(sqlite3?|postgres(ql)?|mysql) (queries|query|statements|placeholders|calls)\b`), "sql $3"},
	{regexp.MustCompile(`\b\w+_(key|secret|token|password)\b|\bsecret_\w+`), "secret"},
	{regexp.MustCompile(`\b(imports|functions|variables) (that |which )?(we |i )?(do not|don't|no longer) (need|use)\b`), "unused $1"},
}

// aimedAt finds what a clause wants to have: Y in "use Y instead of X" and in "replace X with Y".
var aimedAt = regexp.MustCompile(`(?:\b(?:use|adopt|prefer) |^(?:please )?(?:replace|convert|switch|migrate|turn|change|rewrite|move) .*?\b(?:with|to|into|by|as) )` +
	`(.*?)(?: (?:instead|rather|over|in|for|to|so|where|not)\b|$)`)

func (k kind) isOpposed(clause string) bool {
	aim := aimedAt.FindStringSubmatch(clause)
	return k.reverse != nil && k.reverse.MatchString(clause) || k.unwanted != nil && aim != nil && k.unwanted.MatchString(aim[1])
}

func readKind(clause string) (Wish, bool) {
	var files []string
	clause = strings.ToLower(word.ReplaceAllStringFunc(strings.Join(strings.Fields(clause), " "), func(w string) string {
		if name := strings.TrimRight(w, ".'"); syntax.LanguageOf(name) != "" && !strings.EqualFold(name, "node.js") {
			files = append(files, name)
			return "file"
		}
		return w
	}))
	for _, same := range sameAs {
		clause = same.pattern.ReplaceAllString(clause, same.plain)
	}
	if porting.MatchString(clause) {
		return Wish{}, false
	}
	for _, k := range kinds {
		var topics []string
		rest := clause
		if k.own != nil {
			topics, rest = k.own(clause)
		}
		isCued := (k.cue.MatchString(clause) || k.cue.MatchString(rest)) && !k.isOpposed(clause)
		if isCued && !slices.ContainsFunc(wordsOf(rest), func(w string) bool { return !idle[w] && !k.vocabulary[w] && w != topicMark }) {
			w := k.wish(topics)
			w.Kind, w.Files = k.name, files
			return w, true
		}
	}
	return Wish{}, false
}

// isIdle reports whether a piece asks for nothing, as "refactor this code" does. A verb of change alone, such as
// "rewrite it in Go", is not that.
func isIdle(clause string) bool {
	return asksNothing.MatchString(strings.Join(wordsOf(strings.ToLower(clause)), " "))
}

var asksNothing = regexp.MustCompile(`^(please |find$|identify$|detect$|thanks|thank you|refactor |refactor$|(the|this|my|our) |code ?|codebase|project|app|as follows|` +
	`for (security|safety|clarity|readability)|(keep|preserve|keeping|preserving) (the |all |existing )*(comments|formatting|line endings)|comments|formatting)*$`)
