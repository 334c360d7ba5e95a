package syntax

import (
	"bytes"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Fault is the first place at which a file is not valid.
type Fault struct {
	Line    int
	Column  int // in bytes, from 0
	Message string
}

var loaders = map[string]api.Loader{
	".js": api.LoaderJSX, ".jsx": api.LoaderJSX, ".mjs": api.LoaderJSX, ".cjs": api.LoaderJSX,
	".ts": api.LoaderTS, ".mts": api.LoaderTS, ".cts": api.LoaderTS, ".tsx": api.LoaderTSX,
}

// CanValidate reports whether Validate can judge a file. Python is for CPython to judge, declaration files for tsc, and
// Flow's types are no JavaScript.
func CanValidate(name string, source []byte) bool {
	if LanguageOf(name) != JavaScript {
		return LanguageOf(name) == Go
	}
	isDeclaration := strings.HasSuffix(strings.TrimSuffix(name, extension(name)), ".d")
	return !isDeclaration && !bytes.Contains(source[:min(len(source), 1000)], []byte("@flow"))
}

// Validate has go/parser or esbuild judge a file, and returns nil if it is valid.
func Validate(name string, source []byte) *Fault {
	if LanguageOf(name) == Go {
		files := token.NewFileSet()
		_, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
		if list, ok := errors.AsType[scanner.ErrorList](err); ok {
			// The error's own line may be one that a //line directive made up.
			first := slices.MinFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
			before := source[:first.Pos.Offset]
			return &Fault{1 + bytes.Count(before, []byte("\n")), len(before) - bytes.LastIndexByte(before, '\n') - 1, first.Msg}
		}
		return nil
	}
	// Two fences parse as template strings that call each other, which no program can run.
	if code := bytes.TrimLeft(source, "\uFEFF \t\r\n"); bytes.HasPrefix(code, []byte("```")) {
		return &Fault{Line: 1 + bytes.Count(source[:len(source)-len(code)], []byte("\n")), Message: "the file starts with a code fence"}
	}
	result := api.Transform(string(source), api.TransformOptions{
		Loader: loaders[extension(name)], LogLevel: api.LogLevelSilent, JSX: api.JSXPreserve,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	})
	return firstFault(result.Errors)
}

// ValidateCSS has esbuild judge a style sheet, and returns nil if it is valid.
func ValidateCSS(source string) *Fault {
	result := api.Transform(source, api.TransformOptions{
		Loader: api.LoaderCSS, LogLevel: api.LogLevelSilent,
		LogOverride: map[string]api.LogLevel{"css-syntax-error": api.LogLevelError, "js-comment-in-css": api.LogLevelError},
	})
	return firstFault(result.Errors)
}

func firstFault(messages []api.Message) *Fault {
	if len(messages) == 0 {
		return nil
	}
	fault := &Fault{Line: 1, Message: messages[0].Text}
	if location := messages[0].Location; location != nil {
		fault.Line, fault.Column = location.Line, location.Column
	}
	return fault
}
