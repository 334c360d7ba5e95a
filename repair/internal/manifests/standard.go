package manifests

import (
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/toolchain"
	"forge/repair/internal/rewrite"
)

// DropStandard removes the requirements that name a part of the standard library. A real package of such a name is
// removed only if it did not install.
func DropStandard(_ context.Context, p *rewrite.Project, findings []task.Finding) (notes []string, _ error) {
	findings = slices.DeleteFunc(slices.Clone(findings), func(f task.Finding) bool {
		return f.Rule != toolchain.StandardRequirement && !toolchain.IsPythonNamesake(notInIndex(f))
	})
	if len(findings) == 0 {
		return nil, nil
	}
	return inDraft(p, func(d *draft) error {
		var dropped []toolchain.Requirement
		for _, finding := range findings {
			for _, r := range d.requirementsNear(finding.File) {
				isReported := r.File == finding.File && r.Line == finding.Line && strings.HasPrefix(finding.Message, r.Name+" ")
				if (isReported || strings.EqualFold(r.Name, notInIndex(finding))) && !slices.Contains(dropped, r) {
					dropped = append(dropped, r)
				}
			}
		}
		return toolchain.DropRequirements(d.folder, dropped)
	})
}

// requirementsNear returns those of a package.json, or of the Python part that a file belongs to, with their files' paths
// in the project.
func (d *draft) requirementsNear(manifest string) []toolchain.Requirement {
	if path.Base(manifest) == "package.json" {
		return toolchain.NodeRequirements(d.folder, manifest)
	}
	dir := partOf(d.project, syntax.Python, manifest)
	found := toolchain.PythonRequirements(d.folder.Sub(dir))
	for i := range found {
		found[i].File = path.Join(dir, found[i].File)
	}
	return found
}

var noDistribution = regexp.MustCompile(`No matching distribution found for ([\w.-]+)`)

// notInIndex returns the Python requirement that a finding says pip found no wheel for, or "".
func notInIndex(finding task.Finding) string {
	if match := noDistribution.FindStringSubmatch(finding.Message); match != nil && finding.Rule == "install-failed" {
		return match[1]
	}
	return ""
}
