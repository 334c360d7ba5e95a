package toolchain

import (
	"context"
	"slices"
)

// tidy applies Ruff's safe fixes, and formats. A project that never chose Ruff gets only the fixes of rules that block.
func (p *pythonPart) tidy(ctx context.Context, t tidying) error {
	fix, format := []string{"check", "--fix-only"}, []string{"format"}
	if !p.configuresRuff() {
		if p.project.Commands.Lint != "" {
			return nil
		}
		fix, format = append(fix, "--fixable=E,F"), append(format, p.blackOptions()...)
	}
	if t.keepsImports {
		fix = append(fix, "--unfixable=F401")
	}
	tools, err := p.python.tools(ctx, p.project.Progress)
	steps := [][]string{fix}
	if t.formats {
		steps = append(steps, format)
	}
	for _, args := range steps {
		if err == nil { // what Ruff cannot do is left for the battery to report
			command := tools.venv.command(t.work.Sub(p.dir), "ruff", slices.Concat(args, []string{"--no-cache", "--force-exclude", "--"}, t.files)...)
			command.Write = []string{string(t.work)}
			_, err = p.python.box.Run(ctx, command)
		}
	}
	return err
}
