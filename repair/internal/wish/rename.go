package wish

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"forge/internal/syntax"
	"forge/repair/internal/names"
)

var renaming = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(renamingPattern) })

var renamingPattern = strings.NewReplacer(
	"KIND", `(?:function|func|helper|method|class|struct|interface|type|component|variable|var|constant|const|parameter|param|argument|field|attribute|property|symbol|identifier)`,
	"NAME", `[\pL_$#][\pL\d_$]*`,
	"PLACE", `(?:(?:defined |declared )?(?:in|of|on|inside|within|from) (?:the )?(?:(?:file|module|package|function|method|class|struct|type) )?([\pL\d_$./-]+)(?: (?:file|module|package|function|method|class|struct|type))?)`,
	"EVERYWHERE", `(?:everywhere(?: it (?:is used|appears))?|project-wide|consistently|(?:across|throughout|in) (?:all |every |the |this )*(?:whole |entire )?(?:files?|modules|packages|project|code ?base|code|repo|repository|app|package))`,
	"CALLERS", `(?:,? (?:and |then )?(?:also )?(?:update|updating|fix|adjust|including|with) (?:all |every |its |the |of |their |any )*(?:(?:callers?|call sites?|references?|usages?|uses|imports?|tests?)(?:,? and |, )?(?:all |the |its )*)+(?: to it| accordingly| to match)?)`,
).Replace(`(?i)^(?:please )?(?:in ([\w./-]+),? )?(?:refactor(?: the code)?(?::| to| by) )?(renam(?:e|ing) |change the name of )?(?:all (?:uses|occurrences|references) (?:of|to) )?` +
	`(?:the )?(?:(?:local|global|private|public|exported|top-level|module-level|helper|python|go) )*(?:(KIND) (?:named |called |name |from )?)?(NAME(?:\.NAME)*)(?: (KIND))?(?: EVERYWHERE| PLACE)?` +
	` ?(?:to |as |into |->|=>|→) ?(?:NAME\.)*(NAME)(?:,? EVERYWHERE|,? PLACE)?CALLERS*(?:,? EVERYWHERE)?(?: for (?:clarity|readability|consistency))?(?:,? please)?$`)

var (
	decoration = strings.NewReplacer("`", "", `"`, "", "'", "", "()", "", "**", "")
	kindNames  = map[string]string{
		"func": "function", "helper": "function", "struct": "type", "interface": "type", "var": "variable", "const": "constant",
		"param": "parameter", "argument": "parameter", "attribute": "field", "property": "field",
	}
	passively  = regexp.MustCompile(`(?i)^(?:(.+?) (?:should|must|needs to) be (?:called|named|renamed(?: to)?)|give (.+?) (?:a \w+|the(?: new)?) name[:,]?) `)
	vagueKinds = map[string]bool{"component": true, "symbol": true, "identifier": true}
	// plurals are what "rename variables to snake_case" has in the place of a name.
	plurals = regexp.MustCompile(`(?i)^(variables|functions|methods|classes|files|everything|them|it|all)$`)
)

func readRename(text string, followsRename bool) (Wish, bool) {
	symbol, to, ok := renamed(text, followsRename)
	return Wish{Kind: "rename", Do: names.Rename(symbol, to), Aim: Rename}, ok
}

// renamed reads "rename a to b". After another renaming, the verb may be left out.
func renamed(text string, followsRename bool) (symbol names.Symbol, to string, ok bool) {
	text = strings.Join(strings.Fields(decoration.Replace(text)), " ")
	match := renaming().FindStringSubmatch(passively.ReplaceAllString(text, "rename $1$2 to "))
	if match == nil || match[2] == "" && !followsRename {
		return symbol, "", false
	}
	kind := strings.ToLower(cmp.Or(match[3], match[5]))
	symbol = names.Symbol{Name: match[4], Kind: cmp.Or(kindNames[kind], kind), In: cmp.Or(match[1], match[6], match[8])}
	if vagueKinds[kind] {
		symbol.Kind = ""
	}
	isFile := syntax.LanguageOf(symbol.Name) != ""
	return symbol, match[7], !isFile && !plurals.MatchString(symbol.Name)
}
