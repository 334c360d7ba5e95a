package repair

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/wish"
)

const needsModel = "Forge cannot do this by itself; it takes a model (DEFAULT_PROVIDER)"

// read cuts the goal into clauses, and settles which files each may change.
func (s *refactoring) read(r Refactoring) error {
	project, err := rewrite.Open(s.draft, nil, nil)
	if err != nil {
		return err
	}
	only, err := resolve(r.Files, project.Files)
	if err != nil {
		return err
	}
	for _, w := range wish.Read(r.Goal, r.Instructions) {
		c := &clause{Wish: w, only: only}
		if named, err := resolve(w.Files, project.Files); err != nil {
			c.Do, c.left = nil, []string{err.Error()}
		} else if i := slices.IndexFunc(named, func(name string) bool { return !c.covers(name) }); i >= 0 {
			c.Do, c.left = nil, []string{named[i] + " is not among the files that may change"}
		} else if len(named) > 0 {
			c.only = named
		}
		s.clauses = append(s.clauses, c)
	}
	return nil
}

// resolve returns the files that some names stand for: by the whole path, or else by a unique end of it.
func resolve(names, files []string) (resolved []string, _ error) {
	for _, given := range names {
		name := path.Clean(strings.ReplaceAll(strings.TrimSpace(given), `\`, "/"))
		found := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasSuffix(file, "/"+name) })
		inside := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasPrefix(file, name+"/") })
		switch {
		case slices.Contains(files, name):
			found = []string{name}
		case len(inside) > 0:
			found = inside
		case len(found) == 0:
			return nil, task.Errorf(task.InvalidRequest, "the project has no file %.200q", given)
		case len(found) > 1:
			return nil, task.Errorf(task.InvalidRequest, "%.200q could be %s; give its path", given, text.Some(found))
		}
		resolved = append(resolved, found...)
	}
	return resolved, nil
}

func (c *clause) covers(name string) bool { return c.only == nil || slices.Contains(c.only, name) }

func (s *refactoring) has(aim wish.Aim) bool {
	return slices.ContainsFunc(s.clauses, func(c *clause) bool { return c.Aim == aim })
}

// confirm holds a clause against the battery's findings, which do not depend on the code that made the change.
func (s *refactoring) confirm(c *clause, report task.Report) {
	switch {
	case len(c.left) > 0:
		return
	case c.Aim == wish.Unbroken && (s.seen.testsPassed() == 0 || s.seen.check(task.Tests).Status != task.CheckOK):
		c.left = []string{"the tests do not show it: " + s.seen.check(task.Tests).Summary}
	case c.Aim == wish.Restrict && len(s.kept) > 0:
		c.left = []string{"Forge cannot check this; read the diff"}
	}
	for _, check := range report.Checks {
		for _, f := range check.Findings {
			isAgainst := slices.Contains(c.Against, f.Rule) || f.Blocking && slices.Contains(c.Against, string(check.Name))
			if f.Rule == "F401" && slices.Contains([]string{"__init__.py", "conftest.py"}, path.Base(f.File)) { // these import for others
				continue
			} else if c.Do != nil && c.covers(f.File) && (isAgainst || f.Rule == "syntax-error") {
				c.left = append(c.left, fmt.Sprintf("%s:%d: %s", f.File, f.Line, cmp.Or(f.Message, f.Rule)))
			}
		}
	}
}

// project opens the draft for a clause.
func (s *refactoring) project(c *clause) (*rewrite.Project, error) {
	project, err := rewrite.Open(s.draft, s.Battery.Tools, c.only)
	if err == nil && s.has(wish.SpareTests) {
		project.Keep(slices.DeleteFunc(slices.Clone(project.Files), func(name string) bool { return !syntax.IsTest(name) }))
	}
	return project, err
}
