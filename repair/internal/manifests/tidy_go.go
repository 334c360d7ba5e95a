package manifests

import (
	"context"
	"path"
	"regexp"
	"slices"

	"forge/internal/packages"
	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// untidy matches Go's ways, and Forge's, of saying that go.mod or go.sum does not agree with the code.
var untidy = regexp.MustCompile(`no required module provides package|missing go\.sum entry|updates to go\.(mod|sum) needed|go\.mod is missing|is replaced but not required`)

// TidyGo makes go.mod and go.sum agree with the code, in each module that a finding shows them not to. It fetches only
// the modules that are known, named in asked or in go.mod, and what those require.
func TidyGo(ctx context.Context, p *rewrite.Project, findings []task.Finding, known *packages.Known, asked string) (notes []string, _ error) {
	var modules []string
	for _, finding := range findings {
		if finding.Rule == toolchain.UntidyModule || untidy.MatchString(finding.Message) {
			modules = append(modules, partOf(p, syntax.Go, finding.File))
		}
	}
	if len(modules) == 0 {
		return nil, nil
	}
	provider := func(imported string) (name, version string) {
		allowed, _ := known.Allow("go", imported, "", asked) // a refusal has no name
		return allowed.Name, allowed.Version
	}
	return inDraft(p, func(d *draft) error {
		for _, dir := range slices.Compact(slices.Sorted(slices.Values(modules))) {
			unprovided, err := p.Tools.TidyModule(ctx, d.folder, dir, provider)
			for _, imported := range unprovided {
				if module, _ := provider(imported); module == "" {
					d.noteUnknown(imported)
				} else {
					d.note("%s has no package %s", module, imported)
				}
			}
			if err := d.declined(err, path.Join(dir, "go.mod")+" is not tidied"); err != nil {
				return err
			}
		}
		return nil
	})
}
