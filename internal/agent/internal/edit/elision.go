package edit

import (
	"path"
	"regexp"
	"strings"

	"forge/internal/text"
)

// longestNote is the length of the longest line that can be a note in place of code.
const longestNote = 160

const (
	parts = `(code|file|contents?|implementations?|logic|functions?|methods?|class(es)?|imports?|tests?|routes?|endpoints?|handlers?|` +
		`fields?|styles?|css|html|markup|lines?|module|scripts?|components?|body|config(uration)?|definitions?|sections?|dependencies|readme|document)`
	earlier = `(existing|previous|original|other|remaining|old|rest of( the| your)?|remainder of( the)?)`
	subject = `(keep |leave |all |the |your |and )*(` + earlier + ` ([\w.()]+ ){0,2}` + parts + `( and \w+)?|rest|everything else)`
	linking = `( (is|are|remains?|stays?|goes|go|kept|left|continues?|here|above|below|exactly))*`
	same    = `(unchanged|unmodified|untouched|the same|same|as (before|above|is|it was)|omitted|elided|not shown)( (here|above|below|as before))?`
)

var (
	// note finds the words of a comment that stands alone, after a placeholder, or as all of a body.
	note = regexp.MustCompile(`^(?:(?:pass|\.\.\.)\s*)?(?:#+|//+|\{?/\*+|<!--|--|;+|\{#|""")(.*)$|\{\s*/\*(.*)\*/\s*\}[,;]?$|^([\[(<*_]*\.\.\..*|[\[(<].* .*[\])>])$`)
	// certain wordings never describe code that is there.
	certain = regexp.MustCompile(`^` + subject + linking + ` (` + same + `|here)$|^(the )?(rest|remainder) of (the |your )?(\w+ )?(code|file|implementation)$|` +
		`^(keep )?(your |the )?existing code$|^` + parts + linking + ` ` + same + `$|(omitted|truncated|removed|skipped|elided) for brevity$`)
	// dotted wordings are certain beside an ellipsis, and doubtful without one.
	dotted = regexp.MustCompile(`^` + subject + linking + `$|^(\S+ ){0,3}(remains?|stays?) ` + same + `$|^` + same + `$|^no changes?( \w+){0,3}$`)
	// afterDots is what is certain in any words that follow an ellipsis.
	afterDots = regexp.MustCompile(`\b(` + earlier + ` (\w+ ){0,2}` + parts + `|the rest|unchanged|omitted|as before)\b`)
	spread    = regexp.MustCompile(`^[\[(]*\.\.\.[\w$(\[{]\S*$|^[\[(]*\.\.\.[\w$(\[{].*[,;=?(]`)
	abstract  = regexp.MustCompile(`\b(Protocol|abstractmethod|overload)\b`)
	documents = text.Words(".md .mdx .markdown .rst .txt .adoc")
)

type suspicion int

const (
	innocent suspicion = iota
	doubtful           // an elision only where lines are gone
	evident
)

// checkElisions refuses a new line that stands in place of code, since saving it would lose that code.
func checkElisions(name, before, after string) error {
	olds, news := filled(linesOf(before)), linesOf(after)
	had, has, following := text.Set{}, text.Set{}, map[string][]string{}
	previous := ""
	for _, line := range olds {
		line = strings.TrimSpace(line)
		had[line], following[previous], previous = true, append(following[previous], line), line
	}
	for _, line := range news {
		has[strings.TrimSpace(line)] = true
	}
	endsEarly := text.Set{} // the lines after which one is gone; "" is the start of the file
	for line, next := range following {
		for _, other := range next {
			endsEarly[line] = endsEarly[line] || !has[other]
		}
	}
	extension := strings.ToLower(path.Ext(name))
	dotsAreCode := extension == ".pyi" || extension == ".yaml" || extension == ".yml" || extension == ".py" && abstract.MatchString(after)
	previous = ""
	for i, line := range news {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		level := innocent
		if !had[line] && (line != "..." || !dotsAreCode) {
			level = suspect(line, documents[extension])
		}
		if level == evident || level == doubtful && endsEarly[previous] {
			return refuse("%s was not changed: line %d, %q, stands in place of code, which would be lost. "+
				"Write out every line, or edit only the lines that change", name, i+1, line)
		}
		previous = line
	}
	return nil
}

func suspect(line string, inDocument bool) suspicion {
	if len(line) > longestNote || inDocument && line[0] == '#' {
		return innocent
	}
	line = strings.ToLower(strings.ReplaceAll(line, "…", "..."))
	match := note.FindStringSubmatch(line)
	if match == nil || spread.MatchString(line) && !strings.Contains(line, " the ") {
		return innocent
	}
	words := strings.TrimLeft(match[1]+match[2]+match[3], " \t[(<*_")
	hasDots, dotsFirst := strings.Contains(line, "..."), strings.HasPrefix(words, "...")
	words = squeezed(strings.Trim(strings.NewReplacer("...", " ", "(", " ", ")", " ", ",", " ").Replace(words), ` .*/#<>[]{}_"-`))
	level := innocent
	switch {
	case certain.MatchString(words), hasDots && dotted.MatchString(words), dotsFirst && afterDots.MatchString(words):
		level = evident
	case hasDots && words == "", dotted.MatchString(words) && !strings.HasPrefix(words, "other") && !strings.HasPrefix(words, "remaining"):
		level = doubtful
	}
	if inDocument { // its examples may well leave things out
		return min(level, doubtful)
	}
	return level
}
