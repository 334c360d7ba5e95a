package syntax

import (
	"bytes"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Fault is the first place at which a file is not valid.
type Fault struct {
	Line    int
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
			return &Fault{1 + bytes.Count(source[:list[0].Pos.Offset], []byte("\n")), list[0].Msg}
		}
		return nil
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
		fault.Line = location.Line
	}
	return fault
}
