package edit

import (
	"slices"
	"strings"
)

// Change is what a diff does to one file. A rename is a removal and a new file.
type Change struct {
	Path, Content string
	Removes       bool
}

// Patch returns the changes of a unified diff, one for each file, or none and an error. Hunks are placed by their
// context, as Replace places its text; line numbers only break ties. Each path goes through read, which may refuse it.
func Patch(diff string, read func(path string) (content string, exists bool, err error)) ([]Change, error) {
	sections, err := parse(diff)
	if err != nil {
		return nil, err
	}
	t := tree{read: read, files: map[string]*entry{}}
	for _, s := range merged(sections) {
		if err := t.apply(s); err != nil {
			return nil, err
		}
	}
	var changes []Change
	for _, e := range t.order {
		if e.now != e.was {
			changes = append(changes, e.now)
		}
	}
	if len(changes) == 0 {
		return nil, refuse("the diff changes nothing: start the lines to remove with -, and those to add with +")
	}
	return changes, nil
}

// merged joins the sections that change the same file, since some models repeat the header for each hunk.
func merged(sections []section) []section {
	var joined []section
	latest := map[string]int{}
	for _, s := range sections {
		if at, seen := latest[s.to]; seen && s.from == s.to && joined[at].from == joined[at].to {
			joined[at].hunks = append(joined[at].hunks, s.hunks...)
			continue
		}
		latest[s.from], latest[s.to] = len(joined), len(joined)
		joined = append(joined, s)
	}
	return joined
}

// tree is the files as the sections so far have left them.
type tree struct {
	read  func(path string) (string, bool, error)
	files map[string]*entry
	order []*entry
}

type entry struct{ was, now Change }

func (t *tree) file(path string) (*Change, error) {
	if path == noFile {
		return &Change{Path: path, Removes: true}, nil
	}
	if t.files[path] == nil {
		content, exists, err := t.read(path)
		if err != nil {
			return nil, err
		}
		state := Change{path, content, !exists}
		t.files[path] = &entry{state, state}
		t.order = append(t.order, t.files[path])
	}
	return &t.files[path].now, nil
}

func (t *tree) apply(s section) error {
	if s.from == "" || s.to == "" || s.from == noFile && s.to == noFile {
		return refuse("a header of the diff names no file: write --- a/PATH and +++ b/PATH")
	}
	from, err := t.file(s.from)
	if err != nil {
		return err
	}
	to, err := t.file(s.to)
	if err != nil {
		return err
	}
	if from.Removes && s.from != noFile && !to.Removes { // as in "--- x.py.orig"
		from = to
	}
	onlyAdds := len(s.hunks) > 0 && !slices.ContainsFunc(s.hunks, func(h hunk) bool { return len(filled(h.side('-'))) > 0 })
	switch {
	case from.Removes && s.from != noFile && (s.to == noFile || !onlyAdds):
		return refuse("%s does not exist: check the path, or make the file with --- /dev/null", s.from)
	case from != to && !to.Removes && to.Content != "":
		return refuse("%s already exists: change it with hunks that have context, or write the whole file", s.to)
	}
	content := ""
	if s.to != noFile {
		if content, err = patched(*from, s); err != nil {
			return err
		}
	}
	*from = Change{Path: from.Path, Removes: true}
	*to = Change{Path: to.Path, Content: content}
	return nil
}

func patched(from Change, s section) (string, error) {
	file := open(from.Content)
	if file.text != "" {
		text, err := applyHunks(from.Path, file.text, s.hunks)
		if err != nil {
			return "", err
		}
		return file.save(s.to, text)
	}
	var text strings.Builder
	for _, h := range s.hunks {
		lines := h.side('+')
		if text.WriteString(strings.Join(lines, "\n")); len(lines) > 0 && !h.newUnended {
			text.WriteByte('\n')
		}
	}
	return file.save(s.to, text.String())
}
