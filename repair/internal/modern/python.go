package modern

import (
	"context"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/toolchain"
)

// The rules of Ruff's that need more than their own fixes.
const (
	unusedImport  = "F401"
	typingGeneric = "UP006"
	codingComment = "UP009"
	percentFormat = "UP031"
	formatCall    = "UP032"
)

func (r *run) python(ctx context.Context, files []string) error {
	adviser, err := r.advise(ctx)
	if err != nil {
		return err
	}
	var advice toolchain.Advice
	unusedBefore := map[string][]string{}
	err = r.settle(ctx, files, pass{find: func(ctx context.Context, files []string) (_ survey, err error) {
		isFirst := advice.Unread == nil
		if advice, err = adviser.Python(ctx, files, append(r.rules(syntax.Python), unusedImport)); err != nil {
			return survey{}, err
		}
		found, orphans := survey{map[string][]form{}, advice.Unread}, map[*syntax.File][]int{}
		for _, s := range advice.Suggestions {
			file, err := r.project.Parse(s.File)
			if err != nil {
				return found, err
			}
			// Ruff doubts built-in generics up to Python 3.10, though they run from 3.9.
			s.IsUnsafe = s.IsUnsafe && (s.Rule != typingGeneric || isOlder(advice.Versions[s.File], "3.9"))
			switch name := file.Source[s.Start:s.End]; {
			case s.Rule != unusedImport:
				found.forms[s.File] = append(found.forms[s.File], pythonForm(file, s))
			case isFirst:
				unusedBefore[s.File] = append(unusedBefore[s.File], name)
			case !slices.Contains(unusedBefore[s.File], name):
				orphans[file] = append(orphans[file], s.Start)
			}
		}
		for file, offsets := range orphans {
			found.forms[file.Path] = append(found.forms[file.Path], withoutImports(file, offsets)...)
		}
		return found, nil
	}})
	for _, name := range files {
		if err == nil {
			err = r.leaveTooNew(name, advice.Versions[name])
		}
	}
	return err
}

func pythonForm(file *syntax.File, s toolchain.Suggestion) form {
	f := formOf(file, s)
	f.isComment = s.Rule == codingComment
	switch s.Rule {
	case percentFormat:
		f.what = "% formatting"
		f.edits, f.why = percentToFString(file, spanning(file, s, "binary_operator"))
	case formatCall:
		if len(f.edits) == 1 && reorders(spanning(file, s, "call"), f.edits[0].Text) {
			f.why = "an f-string would not make its calls in the same order"
		}
	}
	return f
}

// spanning returns the innermost node of a kind that holds a suggestion's place, or nil.
func spanning(file *syntax.File, s toolchain.Suggestion, kind string) (found *syntax.Node) {
	for n := range file.Root.Find(kind) {
		if n.Start <= s.Start && s.End <= n.End() {
			found = n
		}
	}
	return found
}

// reorders reports whether an f-string has a call of format's arguments in another order, where that could matter.
func reorders(call *syntax.Node, fString string) bool {
	hasEffect, isMoved := false, false
	for _, argument := range call.Child("arguments").Parts() {
		if argument.Is("keyword_argument") {
			argument = argument.At(-1)
		}
		hasEffect = hasEffect || argument.Has("call", "await", "named_expression")
		_, rest, isNext := strings.Cut(fString, argument.Text)
		if isMoved = isMoved || !isNext; isNext {
			fString = rest
		}
	}
	return hasEffect && isMoved
}
