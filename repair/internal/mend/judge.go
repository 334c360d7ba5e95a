package mend

import (
	"context"
	"strings"
	"unicode/utf8"

	"forge/internal/syntax"
	"forge/internal/toolchain"
	"forge/repair/internal/mend/guess"
	"forge/repair/internal/mend/lex"
)

// verdict is what a language's own parser says of a text.
type verdict struct {
	// fault is nil for a valid text.
	fault *guess.Fault
	// parses is also true of Python that only the compiler refuses, such as a return outside a function.
	parses bool
}

// judge is a language's own parser.
type judge struct {
	rule func(ctx context.Context, texts []string) ([]verdict, error)
	// batch is the most texts that are worth judging at once.
	batch int
	// perText and perKilobyte are the work that judging takes.
	perText, perKilobyte int
}

func pythonJudge(parser *toolchain.PythonParser) judge {
	rule := func(ctx context.Context, texts []string) ([]verdict, error) {
		results, err := parser.Parse(ctx, texts)
		verdicts := make([]verdict, len(results))
		for i, r := range results {
			if verdicts[i].parses = r.Parses; !r.Compiles {
				start := characterOffset(texts[i], r.Line, r.Column)
				verdicts[i].fault = &guess.Fault{Start: start, End: max(start, characterOffset(texts[i], r.EndLine, r.EndColumn)), Message: r.Message}
			}
		}
		return verdicts, err
	}
	return judge{rule: rule, batch: toolchain.MaxParseBatch, perText: 80, perKilobyte: 400}
}

func builtInJudge(name string) judge {
	rule := func(ctx context.Context, texts []string) ([]verdict, error) {
		verdicts := make([]verdict, len(texts))
		for i, text := range texts {
			fault := syntax.Validate(name, []byte(text))
			if verdicts[i].parses = fault == nil; fault != nil {
				offset := min(len(text), lineOffset(text, fault.Line)+fault.Column)
				verdicts[i].fault = &guess.Fault{Start: offset, End: offset, Message: fault.Message}
			}
		}
		return verdicts, context.Cause(ctx)
	}
	if syntax.LanguageOf(name) == syntax.Go {
		return judge{rule: rule, batch: 1, perText: 20, perKilobyte: 50}
	}
	return judge{rule: rule, batch: 1, perText: 300, perKilobyte: 60}
}

// lineOffset returns where a line starts, or the text's end if it has too few.
func lineOffset(text string, line int) int {
	offset := 0
	for ; line > 1 && offset < len(text); line-- {
		offset = lex.LineEnd(text, offset) + 1
	}
	return min(offset, len(text))
}

func characterOffset(text string, line, column int) int {
	offset := lineOffset(text, line)
	for ; column > 1 && offset < len(text) && text[offset] != '\n'; column-- {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

// beyondTokens are parts of the complaints that are about a file's meaning or encoding. Some edit would silence each,
// but none that anybody meant.
var beyondTokens = []string{
	"has already been declared", "is not declared in this file", "Multiple exports", "Duplicate ", "because it is a constant",
	"Cannot assign to import", "strict mode", "ECMAScript module", "There is no containing label", "must be declared in an enclosing class",
	"unicode error", "encoding", "codec can't decode", "null bytes", "illegal UTF-8", "illegal character NUL", "too deeply", "too many",
}

func isBeyondTokens(fault *guess.Fault) bool {
	for _, part := range beyondTokens {
		if strings.Contains(fault.Message, part) {
			return true
		}
	}
	return false
}
