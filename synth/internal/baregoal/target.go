package baregoal

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// Target is what a request plainly says of the project as a whole.
type Target struct {
	// Kinds are those that it could be, the likeliest first. At least one needs no entities.
	Kinds []string
	// Stack is empty if neither the caller nor the goal names one.
	Stack        string
	IsJavaScript bool
	// Computes is set if it opens by asking for a game, a calculator or the like.
	Computes, IsBrowserGame bool
	// IsSurelyCode is set if it asks for a library in words that could not be about one with books.
	IsSurelyCode                                      bool
	NamesLogin, NamesSQLite, NamesSeries, IsStateless bool
}

const javaScript, foreign = "javascript", "foreign"

// TargetOf reads the target of a request.
func TargetOf(in blueprint.Request) Target {
	w := spoken(whole(in))
	t := Target{NamesLogin: w.holds("login"), NamesSQLite: w.holds("sqlite"), NamesSeries: w.holds("series"), IsStateless: w.holds("stateless")}
	if clauses := cut(in.Goal); len(clauses) > 0 {
		first := spoken(clauses[0])
		t.Computes, t.IsBrowserGame = first.computes(), first.namesBrowserGame(slices.Index(first, "browser"))
	}
	language := w.language()
	t.Stack = cmp.Or(strings.ToLower(strings.TrimSpace(in.Stack)), stackOf(language))
	t.IsJavaScript = t.Stack == blueprint.Node && language == javaScript && !slices.Contains(w, "typescript")
	t.Kinds = w.kinds()
	said := w
	if w.at(0) == "module" && w.at(1) == ":" { // "Module: code, title" describes a record
		said = w[1:]
	}
	t.IsSurelyCode = len(t.Kinds) == 1 && t.Kinds[0] == blueprint.KindLibrary && (said.holds("programming") || language != "" && !w.holds("project kind") && !w.holds("lending"))
	if t.Stack != "" && t.Stack != blueprint.Node && slices.Contains(t.Kinds, blueprint.KindPage) {
		if t.Kinds = slices.DeleteFunc(t.Kinds, func(kind string) bool { return kind == blueprint.KindPage }); len(t.Kinds) < 2 {
			t.Kinds = append(t.Kinds, blueprint.KindService) // which can serve a page
		}
	}
	return t
}

func stackOf(language string) string {
	if language == javaScript {
		return blueprint.Node
	}
	return language
}

// kinds goes by the first word for a project.
func (w words) kinds() []string {
	for i := range w {
		if w.namesBrowserGame(i) {
			return []string{blueprint.KindPage}
		} else if w.namesLibrary(i) {
			return []string{blueprint.KindLibrary}
		} else if length, kinds := w.phrase("project kind", i); length > 0 && !w.namesLibrary(i+length) { // "an HTTP library"
			return strings.Fields(kinds)
		}
	}
	all := []string{blueprint.KindLibrary, blueprint.KindProgram, blueprint.KindPage, blueprint.KindCLI, blueprint.KindWebApp, blueprint.KindService}
	if w.holds("interaction") {
		all[0], all[1] = all[1], all[0]
	}
	return all
}

// namesBrowserGame finds "a browser snake game".
func (w words) namesBrowserGame(i int) bool {
	return w.at(i) == "browser" && w[i+1:min(i+5, len(w))].holds("computing") && !w[i+1:min(i+3, len(w))].holds("browser data")
}

// computes tells "a guessing game" from "a game collection" and "a tool to track a game".
func (w words) computes() bool {
	for i := 0; i < len(w) && !w.sees("not before subject", i) && w[i] != "with" && w[i] != "(" && w[i] != ":"; i++ {
		if length, _ := w.phrase("computing", i); length > 0 && (w.pausesAt(i+length) || w.sees("project", i+length) || w.at(i+length) == "where") {
			return true
		}
	}
	return false
}

// namesLibrary tells "a function that" and "a Go package" from "a library management system" and "the standard library".
func (w words) namesLibrary(i int) bool {
	if w.at(i) == ")" {
		return w.sees("after signature", i+1)
	}
	if !w.sees("code unit", i) || w.sees("not before unit", i-1) || w.sees("not after unit", i+1) || w.at(i-2) == "the" && w[i] == "module" {
		return false
	}
	for j := max(0, i-4); j < i; j++ {
		if language, _ := w.languageAt(j); language != "" {
			return true
		}
	}
	isSubject := i < 8 && !w[:i].holds("not before subject") && !w.sees("before language", i-1) && w.at(i-1) != "to"
	return w.at(i+2) == "(" || w.at(i+1) == "quoted" || w.at(i+1) == "called" || w.at(i+1) == "named" || isSubject && (w.pausesAt(i+1) || w.pausesAt(i+2) && (i == 0 || w.sees("idle", i-1)))
}

// languageAt returns the language that a word names, and whether the project is said to be written in it.
func (w words) languageAt(i int) (language string, isWrittenIn bool) {
	length, language := w.phrase("language", i)
	if length == 0 {
		language, _ = lexicon().Lookup("extension", path.Ext(w[i]))
		return language, false
	}
	isWord, next := w.sees("ordinary word", i) && length == 1, i+length
	if version := w.at(next); version != "" && version[0] >= '0' && version[0] <= '9' && !isWord {
		next++
	}
	isLed := w.sees("before language", i-1) && w.pausesAt(next) && (w[i] != "c" || w.at(i-2) == "written")
	isFirst := i < 4 && !w[:i].holds("not before subject") && w.at(next) != "to" && (!isWord || w[next:min(next+4, len(w))].holds("project") && !w.sees("ordinary sense", i))
	isWrittenIn = isLed || isFirst || w.sees("project", next) && !w.sees("ordinary sense", i)
	if isWord && !isWrittenIn {
		return "", false
	}
	return language, isWrittenIn
}

// language returns the first of Forge's own that the project is said to be written in, or else the first that is named.
func (w words) language() string {
	var written, named []string
	for i := range w {
		switch language, isWrittenIn := w.languageAt(i); {
		case language == "" || language == foreign:
		case isWrittenIn:
			written = append(written, language)
		default:
			named = append(named, language)
		}
	}
	all := slices.Concat(written, named)
	if len(all) > 0 && all[0] == blueprint.Node && slices.Contains(all, javaScript) { // "a Node.js module in slug.js"
		return javaScript
	}
	return cmp.Or(all...)
}

// Obstacle says why no test of a project could prove a clause, or is empty. IsNamed says that the request names a stack.
func Obstacle(text string, bp *blueprint.Blueprint, isNamed bool) string {
	w := spoken(text)
	hasPages := bp.Kind == blueprint.KindWebApp || bp.Kind == blueprint.KindExisting
	for i := range w {
		language, isWrittenIn := w.languageAt(i)
		switch stack := stackOf(language); {
		case language == foreign && (isWrittenIn || !isNamed):
			return "Forge builds only in Python, TypeScript, JavaScript and Go"
		case isWrittenIn && stack != bp.Stack && (stack != blueprint.Node || !hasPages):
			return "the project is in another language"
		case w.namesBrowserGame(i) && !hasPages && bp.Kind != blueprint.KindPage:
			return "a browser page is built only in JavaScript"
		case w.sees("react", i) && !hasPages, w.sees("other framework", i) && bp.Kind != blueprint.KindExisting:
			return "the project is not built on this framework"
		}
	}
	if bp.Kind == blueprint.KindPage && slices.Contains(w, "typescript") {
		return "the page is in plain JavaScript"
	}
	reason, _ := w.find("out of reach")
	return reason
}
