package bare

import (
	"cmp"
	"go/token"
	"path"
	"slices"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/manifest"
	"forge/synth/internal/render"
)

// The languages, besides those that are called as their stacks are.
const (
	TypeScript = "typescript"
	JavaScript = "javascript"
)

// Layout says where the parts of a bare project are. It is what the templates see.
type Layout struct {
	*blueprint.Blueprint
	Language, Title, Slug string
	// Module is the name that the code is imported by, and Source its file.
	Module, Source string
	// Entry is the file that is run or loaded first, once it is built. It is empty for a library of Python or Go.
	Entry string
	// GoModule and Package are import paths.
	GoModule, Package string
	Run               string
}

const (
	pythonReserved = `and as assert async await break class continue def del elif else except finally for from global if import in is
lambda nonlocal not or pass raise return try while with yield False None True pytest`
	goReserved = "main init internal vendor testdata testing strings os"
)

// LayoutOf returns that of a bare blueprint.
func LayoutOf(bp *blueprint.Blueprint) *Layout {
	l := &Layout{Blueprint: bp, Language: bp.Stack}
	l.Title, l.Slug = render.Title(bp, render.Label(bp.Kind))
	switch bp.Stack {
	case blueprint.Python:
		l.layPython()
	case blueprint.Go:
		l.layGo()
	default:
		l.layNode()
	}
	return l
}

// IsProgram reports whether the project is started, and not imported or opened.
func (l *Layout) IsProgram() bool { return l.Kind == blueprint.KindProgram }

// IsPage reports whether the project is opened in a browser.
func (l *Layout) IsPage() bool { return l.Kind == blueprint.KindPage }

// HasLauncher reports whether a rendered file starts the program, by calling a function of its source.
func (l *Layout) HasLauncher() bool {
	return l.IsProgram() && (l.Stack == blueprint.Go || l.Module != l.named())
}

func (l *Layout) named() string {
	if l.Bare.Module == "" {
		return ""
	}
	return path.Base(l.Bare.Module)
}

func (l *Layout) layPython() {
	if l.Module = l.named(); !l.IsProgram() {
		l.Module = strings.ReplaceAll(l.Module, "-", "_")
	}
	if l.Module == "" || slices.Contains(strings.Fields(pythonReserved), l.Module) {
		l.Module = either(l.IsProgram(), "app", "library")
	}
	if l.Source = l.Module + ".py"; l.IsProgram() {
		l.Entry = either(l.HasLauncher(), "main.py", l.Source)
		l.Run = ".venv/bin/python " + shellescape.Quote(l.Entry)
	}
}

func (l *Layout) layGo() {
	l.Module = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(l.named()))
	if !token.IsIdentifier(l.Module) || slices.Contains(strings.Fields(goReserved), l.Module) {
		l.Module = either(l.IsProgram(), "app", "library")
	}
	l.GoModule = manifest.GoModule{Slug: l.Slug}.Path()
	if l.Source, l.Package = l.Module+".go", l.GoModule; l.IsProgram() {
		l.Source, l.Package = "internal/"+l.Module+"/"+l.Source, l.GoModule+"/internal/"+l.Module
		l.Entry, l.Run = "main.go", "go tool "+l.GoModule // unlike `go run`, it passes the exit code on
	}
}

func (l *Layout) layNode() {
	l.Module = cmp.Or(l.named(), either(l.IsProgram(), "app", "index"))
	source, launcher := "dist/"+l.Module+".js", "dist/main.js"
	if l.Language, l.Source = TypeScript, "src/"+l.Module+".ts"; l.Bare.IsJavaScript || l.IsPage() {
		l.Language, l.Source = JavaScript, cmp.Or(l.Bare.Module, l.Module)+".js"
		source, launcher = l.Source, "main.js"
	}
	switch {
	case l.IsPage():
		if l.named() == "" {
			l.Module, l.Source = "logic", "logic.js"
		}
		l.Entry = either(l.Source == "main.js", "page.js", "main.js")
		l.Run = "python3 -m http.server ${PORT:-8080} --bind 127.0.0.1"
	case l.IsProgram():
		l.Entry = either(l.HasLauncher(), launcher, source)
		l.Run = "node " + shellescape.Quote(l.Entry)
	default:
		l.Entry = source
	}
}

func either(condition bool, then, otherwise string) string {
	return cmp.Or(render.When(condition, then), otherwise)
}
