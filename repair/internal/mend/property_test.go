package mend_test

import (
	"flag"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"forge/internal/syntax"
	"forge/internal/testkit"
	"forge/repair/internal/mend"
	"forge/repair/internal/mend/guess"
	"forge/repair/internal/mend/lex"
	"forge/repair/internal/mend/ngram"
)

func init() {
	// The command line, which is read later, can ask for other seeds and more checks.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "30", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

var (
	piece = regexp.MustCompile(`\w+|\s+|.`)
	word  = regexp.MustCompile(`[A-Za-z0-9]+`)
	junk  = strings.Fields("( ) [ ] { } , : ; = . \" ' ` \"\"\" \\ # // /* ${ < > “ \xFF é")
)

// validFiles returns the repaired sides of the cases, by name.
func validFiles(t *testing.T) (names []string, files map[string]string) {
	t.Helper()
	files = testkit.Files(t, "testdata/repairs.txtar")
	for name, marked := range files {
		_, files[name] = sides(marked)
	}
	return slices.Sorted(maps.Keys(files)), files
}

func TestValidFilesAreNeverChanged(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	names, files := validFiles(t)
	rapid.Check(t, func(r *rapid.T) {
		// A comment may hold all that repair would take out of code.
		remark := rapid.SampledFrom([]string{"", ">>> print 1", "“a” <br> &gt;", "``` (["}).Draw(r, "remark")
		mark, end := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(r, "mark"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "end")
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(names), 4, 4).Draw(r, "names") {
			comment := "// "
			if strings.HasSuffix(name, ".py") {
				comment = "# "
			}
			source := mark + strings.ReplaceAll(files[name]+comment+remark, "\n", end)
			result, err := mender.Mend(t.Context(), name, []byte(source))
			require.NoError(r, err)
			require.Equal(r, source, string(result.Source))
			require.Empty(r, result.Edits)
		}
	})
}

// damage drops, exchanges or adds some pieces of a text.
func damage(r *rapid.T, text string) string {
	pieces := piece.FindAllString(text, -1)
	for range rapid.IntRange(1, 3).Draw(r, "changes") {
		i := rapid.IntRange(1, len(pieces)-1).Draw(r, "place")
		switch rapid.IntRange(0, 2).Draw(r, "way") {
		case 0:
			pieces[i] = ""
		case 1:
			pieces[i-1], pieces[i] = pieces[i], pieces[i-1]
		default:
			pieces[i] += rapid.SampledFrom(junk).Draw(r, "junk")
		}
	}
	return strings.Join(pieces, "")
}

func TestRepairEndsAndKeepsTheCode(t *testing.T) {
	t.Parallel()
	mender := newMender(t, "")
	names, files := validFiles(t)
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom(names).Draw(r, "name")
		broken := damage(r, files[name])
		result, err := mender.Mend(t.Context(), name, []byte(broken))
		require.NoError(r, err)
		if len(result.Edits) == 0 {
			require.Equal(r, broken, string(result.Source))
			return
		}
		require.Nil(r, result.Fault)
		again, err := mender.Mend(t.Context(), name, result.Source)
		require.NoError(r, err)
		require.Empty(r, again.Edits, "a repair parses")
		requireCodeKept(r, name, broken, result)
	})
}

// requireCodeKept holds that every name, number and word of a string is still there, and outside any comment. A word
// may have been split, or respelt as a keyword.
func requireCodeKept(r *rapid.T, name, broken string, result mend.Result) {
	language := lex.JavaScript
	if strings.HasSuffix(name, ".py") {
		language = lex.Python
	} else if strings.HasSuffix(name, ".go") {
		language = lex.Go
	}
	words := func(text string) (found []string) {
		for _, t := range language.Read(text).Tokens {
			if t.Kind != lex.Keyword {
				found = append(found, word.FindAllString(t.Text, -1)...)
			}
		}
		return found
	}
	kept := strings.Join(word.FindAllString(string(result.Source), -1), "")
	for _, w := range words(broken) {
		isRespelt := slices.ContainsFunc(result.Edits, func(e mend.Edit) bool {
			keyword, found := strings.CutPrefix(e.What, `replaced "`+w+`" with "`)
			return found && language.IsKeyword(strings.TrimSuffix(keyword, `"`))
		})
		require.True(r, isRespelt || strings.Contains(kept, w), "%q is gone from:\n%s\n%v", w, result.Source, result.Edits)
	}
	comments := func(text string) int {
		code, count := language.Read(text), 0
		for i := range len(code.Tokens) + 1 {
			count += len(word.FindAllString(code.Gap(i), -1))
		}
		return count
	}
	if !strings.Contains(broken, "#") && !strings.Contains(broken, "//") && !strings.Contains(broken, "/*") {
		require.Zero(r, comments(string(result.Source)), "code was commented out:\n%s", result.Source)
	}
}

func TestGuessesAreWellFormedForAnyText(t *testing.T) {
	t.Parallel()
	vocabulary := slices.Concat(junk, lex.Python.Keywords, strings.Fields("a b print 1 07 2x 'a' ** >> >>> ... - @ <br> &gt; ```"),
		slices.Repeat([]string{" ", " ", "\n", "\n  ", ":\n\t"}, 8))
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(vocabulary), 0, 16).Draw(r, "pieces"), "")
		language := rapid.SampledFrom([]syntax.Language{syntax.Python, syntax.Python, syntax.Go, syntax.JavaScript}).Draw(r, "language")
		style := guess.StyleOf(language, rapid.SampledFrom([]int{0, mend.MaxSize}).Draw(r, "size"))
		apply := func(changes []guess.Change) string {
			var all guess.Change
			end := 0
			for _, change := range changes {
				all.Splices = append(all.Splices, change.Splices...)
			}
			for _, s := range all.Splices {
				require.True(r, end <= s.Start && s.Start <= s.End && s.End <= len(text), "%v in %q", all.Splices, text)
				end = s.End
			}
			return all.Apply(text)
		}
		text = style.Sweep(text, func(changes []guess.Change) string {
			text = apply(changes)
			return text
		})
		at := rapid.IntRange(0, len(text)).Draw(r, "fault")
		message := rapid.SampledFrom([]string{"invalid syntax", "unexpected indent", "expected an indented block", "expected 'except'"}).Draw(r, "message")
		model := ngram.New(style.Language, text, at)
		changes := style.Propose(style.Language.Read(text), guess.Fault{Start: at, End: at, Message: message}, nil, model)
		for n, change := range changes {
			if changed := apply([]guess.Change{change}); n < 10 {
				require.GreaterOrEqual(r, style.Strain(style.Language.Read(changed), model), 0.0)
			}
		}
	})
}
