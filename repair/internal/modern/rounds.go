package modern

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
)

// form is one old form in a file.
type form struct {
	// topic is empty for what only follows from another change, and is not counted.
	topic string
	at    int
	what  string
	// edits put the new form in its place, unless why says that it must stay.
	edits []rewrite.Edit
	why   string
	// isComment says that the old form is itself a comment.
	isComment bool
}

// survey is the old forms in some files, and the reason for each file that could not be searched.
type survey struct {
	forms  map[string][]form
	unread map[string]string
}

// pass is one way to find old forms.
type pass struct {
	find func(ctx context.Context, files []string) (survey, error)
	// after, unless nil, tidies up a file that was edited, given how it was before.
	after func(before *syntax.File) error
}

// maxRounds bounds how deep forms may nest, and ends two fixes that undo each other.
const maxRounds = 30

// step is the change that one round made to one file.
type step struct {
	before *syntax.File
	forms  []form
}

// settle searches and edits in rounds, since forms nest and one change opens the way to another. What the last search
// still finds is left in the result. A change after which a file cannot be searched is taken back.
func (r *run) settle(ctx context.Context, files []string, p pass) error {
	var last map[string]step
	broken := map[string]string{}
	for round := 0; ; round++ {
		found, err := p.find(ctx, files)
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return err
		}
		if isUndone, err := r.undo(last, found.unread, broken); err != nil {
			return err
		} else if last = nil; isUndone {
			continue
		}
		if round < maxRounds {
			if last, err = r.edit(found, broken, p); err != nil {
				return err
			}
		}
		if len(last) == 0 {
			return r.leave(files, found, broken)
		}
	}
}

// undo restores the files that a round has made unreadable, and notes them as broken.
func (r *run) undo(round map[string]step, unread, broken map[string]string) (isUndone bool, _ error) {
	for name, s := range round {
		if unread[name] == "" {
			continue
		}
		isUndone, broken[name] = true, "the change was taken back, since then "+unread[name]
		for _, f := range s.forms {
			r.changes[f.topic]--
		}
		if err := r.project.Folder.Write(name, []byte(s.before.Source)); err != nil {
			return false, err
		}
	}
	return isUndone, nil
}

func (r *run) edit(found survey, broken map[string]string, p pass) (map[string]step, error) {
	round := map[string]step{}
	for _, name := range slices.Sorted(maps.Keys(found.forms)) {
		file, err := r.project.Parse(name)
		if err != nil {
			return nil, err
		}
		chosen, edits := compatible(file, found.forms[name])
		if len(chosen) == 0 || broken[name]+found.unread[name] != "" {
			continue
		}
		if err = r.project.Apply(file, edits...); err == nil && p.after != nil {
			err = p.after(file)
		}
		if err != nil {
			return nil, err
		}
		round[name] = step{file, chosen}
		for _, f := range chosen {
			r.changes[f.topic]++
		}
	}
	return round, nil
}

// compatible returns forms that can be changed together, and their edits.
func compatible(file *syntax.File, forms []form) (chosen []form, edits []rewrite.Edit) {
	clashes := func(edit rewrite.Edit) bool {
		return slices.ContainsFunc(edits, func(other rewrite.Edit) bool {
			return edit != other && edit.Start < other.End && other.Start < edit.End
		})
	}
	for _, f := range inOrder(forms) {
		if f.obstacle(file) == "" && !slices.ContainsFunc(f.edits, clashes) {
			chosen, edits = append(chosen, f), append(edits, f.edits...)
		}
	}
	return chosen, edits
}

func inOrder(forms []form) []form {
	return slices.SortedStableFunc(slices.Values(forms), func(a, b form) int { return cmp.Or(a.at-b.at, cmp.Compare(a.what, b.what)) })
}

// obstacle returns why a form must stay, or "".
func (f form) obstacle(file *syntax.File) string {
	if f.why != "" || len(f.edits) == 0 {
		return cmp.Or(f.why, "the tool has no fix for it")
	}
	for _, edit := range f.edits {
		if !f.isComment && slices.ContainsFunc(file.Comments, func(c *syntax.Node) bool { return edit.Start < c.End() && c.Start < edit.End }) {
			return "the change would lose a comment"
		}
	}
	return ""
}

func (r *run) leave(files []string, found survey, broken map[string]string) error {
	for _, name := range files {
		if why := found.unread[name]; why != "" {
			r.result.Leave(name, 0, "%s", why)
			continue
		}
		file, err := r.project.Parse(name)
		if err != nil {
			return err
		}
		for _, f := range inOrder(found.forms[name]) {
			r.result.Leave(name, text.LineAt(file.Source, f.at), "%s: %s", f.what, cmp.Or(f.obstacle(file), broken[name], "the changes did not come to an end"))
		}
	}
	return nil
}

// inTrees returns the pass that needs no tool, for a language whose parser Forge has.
func (r *run) inTrees(find func(*syntax.File) []form) pass {
	return pass{find: func(_ context.Context, files []string) (survey, error) {
		found := survey{map[string][]form{}, map[string]string{}}
		for _, name := range files {
			file, err := r.project.Parse(name)
			if err != nil {
				return found, err
			}
			if why := unreadable(file); why != "" {
				found.unread[name] = why
			} else {
				found.forms[name] = find(file)
			}
		}
		return found, nil
	}}
}

func unreadable(file *syntax.File) string {
	if source := []byte(file.Source); syntax.CanValidate(file.Path, source) {
		if fault := syntax.Validate(file.Path, source); fault != nil {
			return fmt.Sprintf("line %d does not parse: %s", fault.Line, fault.Message)
		}
	}
	for n := range file.Root.Find("ERROR") {
		return fmt.Sprintf("Forge cannot read the syntax at line %d", n.Line)
	}
	return ""
}
