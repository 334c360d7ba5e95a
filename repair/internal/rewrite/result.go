package rewrite

import (
	"context"
	"fmt"

	"forge/internal/syntax"
)

// Refactoring changes a project toward one aim. On a project in which that aim holds it changes nothing and leaves nothing.
// An error is a fault of Forge or of the machine, never of the code.
type Refactoring func(context.Context, *Project) (Result, error)

// Result is what a refactoring did and saw.
type Result struct {
	// Summary says what was done, or what was seen to hold: "3 queries take parameters now; 9 did already".
	Summary string
	// Left has each place where the aim still does not hold, with the reason. The aim holds only if there is none.
	Left []string
}

// Leave adds to Left. A line of 0 is none.
func (r *Result) Leave(file string, line int, format string, args ...any) {
	if line > 0 {
		file = fmt.Sprintf("%s:%d", file, line)
	}
	r.Left = append(r.Left, file+": "+fmt.Sprintf(format, args...))
}

// EachTarget visits the sources that may change. One that cannot be read is left in the result.
func (p *Project) EachTarget(ctx context.Context, result *Result, visit func(*syntax.File) error) error {
	for _, name := range p.Targets() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		if file, err := p.Parse(name); err != nil {
			result.Leave(name, 0, "it cannot be read: %v", err)
		} else if err := visit(file); err != nil {
			return err
		}
	}
	return nil
}
