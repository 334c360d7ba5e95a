package toolchain

import (
	"context"
	"errors"
	"path"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
)

// biomeAlso are the files besides code that Biome holds to its layout.
var biomeAlso = text.Words(`.json .jsonc .css`)

// tidy runs the fixes of the tools that lint would run. What they cannot do is left for the battery to report.
func (p *nodePart) tidy(ctx context.Context, t tidying) error {
	if err := p.ready(); err != nil {
		return err
	}
	hasBiome := p.packages != "" && p.declared["@biomejs/biome"]
	files := slices.DeleteFunc(t.files, func(name string) bool {
		if syntax.LanguageOf(name) == "" {
			return !hasBiome
		}
		source := []byte(p.read(path.Clean(name)))
		return syntax.CanValidate(name, source) && syntax.Validate(name, source) != nil
	})
	if len(files) == 0 {
		return nil
	}
	err := p.layer(t.work)
	var steps [][]string
	switch {
	case hasBiome:
		steps = t.biomeSteps()
	case p.packages != "" && p.usesESLint():
		steps = [][]string{{"eslint", "--fix"}}
	case p.project.Commands.Lint == "" && (p.packages == "" || p.settings.Scripts["lint"] == "" || p.declared["oxlint"]):
		steps, err = [][]string{{"oxlint", "--fix", "--threads=2"}}, errors.Join(err, p.configureOxlint(t.work))
		if t.keepsImports {
			steps[0] = append(steps[0], "--allow=no-unused-vars")
		}
	}
	if !hasBiome && t.formats && p.choosesPrettier() {
		steps = append(steps, []string{"prettier", "--write", "--log-level=warn"})
	}
	for _, step := range steps {
		if err != nil {
			break
		}
		args := slices.Concat(step, files)
		command := p.command(t.work, args...)
		if !hasBiome && (!p.declared[args[0]] || p.packages == "") {
			command, err = p.own(ctx, t.work, args[0], args[1:]...)
		}
		if err == nil {
			_, err = p.node.box.Run(ctx, command)
		}
	}
	return err
}

func (t tidying) biomeSteps() [][]string {
	check := []string{"biome", "check", "--write", "--vcs-enabled=false", "--no-errors-on-unmatched"}
	if !t.formats {
		check = append(check, "--formatter-enabled=false")
	}
	if t.keepsImports {
		return [][]string{check}
	}
	return [][]string{slices.Concat(check, []string{"--unsafe", "--only=correctness/noUnusedImports"}), check}
}
