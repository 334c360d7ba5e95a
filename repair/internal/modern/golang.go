package modern

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"go/format"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// notModernisers turns off the analyzers of `go fix` that change what a program does, or only find faults.
var notModernisers = []string{"-omitzero=false", "-hostport=false", "-buildtag=false"}

func (r *run) golang(ctx context.Context, files []string) error {
	if r.wants(ioutil) {
		replace := r.inTrees(r.ioutilForms)
		replace.after = r.tidyGo
		if err := r.settle(ctx, files, replace); err != nil {
			return err
		}
	}
	flags := notModernisers
	if r.areNamed {
		flags = nil
		for _, analyzer := range r.rules(syntax.Go) {
			flags = append(flags, "-"+analyzer)
		}
	}
	if len(flags) == 0 {
		return nil
	}
	err := r.settle(ctx, files, pass{after: r.tidyGo, find: func(ctx context.Context, files []string) (survey, error) { return r.goFix(ctx, files, flags) }})
	for _, name := range files {
		if err == nil {
			err = r.leaveTooNew(name, r.goVersion(name))
		}
	}
	return err
}

func (r *run) goFix(ctx context.Context, files, flags []string) (survey, error) {
	adviser, err := r.advise(ctx)
	if err != nil {
		return survey{}, err
	}
	advice, err := adviser.Go(ctx, files, flags)
	found := survey{map[string][]form{}, advice.Unread}
	for _, s := range advice.Suggestions {
		file, err := r.project.Parse(s.File)
		if err != nil {
			return found, err
		}
		f := formOf(file, s)
		f.isComment = s.Rule == "plusbuild"
		isRepeat := slices.ContainsFunc(found.forms[s.File], func(other form) bool { return other.at == f.at && other.what == f.what })
		if !isRepeat && !strings.Contains(s.Message, "ioutil.") { // which has had its own pass
			found.forms[s.File] = append(found.forms[s.File], f)
		}
	}
	return found, err
}

// goVersion returns the one in the go.mod that a file comes under, or "".
func (r *run) goVersion(name string) string {
	dir := toolchain.PartFolder(r.project.Folder, r.project.Files, syntax.Go, name)
	source, _ := r.project.Folder.Text(path.Join(dir, "go.mod")) // with none, there is no bound
	if manifest, err := modfile.ParseLax("go.mod", []byte(source), nil); err == nil && manifest.Go != nil {
		return manifest.Go.Version
	}
	return ""
}

// tidyGo gives an edited file the imports that it needs now. It is laid out again only if gofmt had nothing to say before.
func (r *run) tidyGo(before *syntax.File) error {
	after, err := r.project.Parse(before.Path)
	if err != nil {
		return err
	}
	for _, module := range []string{"io", "os"} {
		if uses(after, module) > uses(before, module) && importName(after, module) == "" {
			err = errors.Join(err, r.project.AddImport(before.Path, rewrite.Import{Module: module}))
		}
	}
	for _, imported := range before.Imports {
		if name := path.Base(imported.Module); uses(before, name) > 0 && uses(after, name) == 0 {
			err = errors.Join(err, r.project.DropImport(before.Path, imported.Module))
		}
	}
	written := text.Decode([]byte(before.Source))
	if formatted, fault := format.Source(written); err != nil || fault != nil || !bytes.Equal(formatted, written) {
		return err
	}
	if after, err = r.project.Parse(before.Path); err != nil {
		return err
	}
	if formatted, fault := format.Source(text.Decode([]byte(after.Source))); fault == nil {
		return r.project.Apply(after, rewrite.Edit{Start: rewrite.LineStart(after.Source, 0), End: len(after.Source), Text: string(formatted)})
	}
	return nil // the next search finds that it does not parse
}

// qualified returns the nodes that take a name from a package, or from a variable called the same.
func qualified(file *syntax.File, name string) (found []*syntax.Node) {
	for n := range file.Root.Find("selector_expression", "qualified_type") {
		if n.At(0).Text == name {
			found = append(found, n)
		}
	}
	return found
}

func uses(file *syntax.File, name string) int { return len(qualified(file, name)) }

// importName returns the name that a file gives to a package of the standard library, or "" if it does not import it.
func importName(file *syntax.File, module string) string {
	for spec := range file.Root.Find("import_spec") {
		if syntax.Unquoted(spec.Child("path")) == module {
			return cmp.Or(spec.Child("name").Source(), path.Base(module))
		}
	}
	return ""
}
