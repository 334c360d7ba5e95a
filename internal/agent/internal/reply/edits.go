package reply

import (
	"cmp"
	"slices"
	"strings"
)

// The lines that frame an edit.
const (
	searchMarker  = "<<<<<<< SEARCH"
	dividerMarker = "======="
	replaceMarker = ">>>>>>> REPLACE"
)

// markerOf returns the marker that a line stands for, however many signs it has, or "".
func markerOf(line string) string {
	line = strings.TrimSpace(line)
	for _, marker := range []string{searchMarker, dividerMarker, replaceMarker} {
		if strings.HasPrefix(line, marker[:4]) && strings.EqualFold(strings.TrimLeft(line, marker[:1]+" "), strings.TrimSpace(marker[7:])) {
			return marker
		}
	}
	return ""
}

// holdsEdits reports whether a block starts with an edit, perhaps under its path. A document may show one further down.
func holdsEdits(lines []string) bool {
	at := slices.IndexFunc(lines, func(line string) bool { return markerOf(line) == searchMarker })
	return at >= 0 && !slices.ContainsFunc(lines[:at], func(line string) bool { return !isBlank(line) && label(line, "") == "" })
}

// edits reads the SEARCH/REPLACE edits of a block. If one is broken, none is made.
func (r *reader) edits(name string, lines []string) {
	name = cmp.Or(name, r.edited)
	made, search, divider := len(r.Actions), -1, -1
	for i, line := range lines {
		switch marker := markerOf(line); {
		case search < 0 && marker == searchMarker:
			search = i
		case search < 0:
			name = cmp.Or(label(line, ""), name)
		case marker == dividerMarker && (divider < 0 || strings.TrimSpace(lines[divider]) != dividerMarker && strings.TrimSpace(line) == dividerMarker):
			divider = i // a heading's underline gives way to the real one
		case marker == replaceMarker && divider >= 0 && name != "":
			r.act("edit", map[string]string{"path": name, "old": joined(lines[search+1 : divider]), "new": joined(lines[divider+1 : i])})
			r.edited, search, divider = name, -1, -1
		case marker == replaceMarker || marker == searchMarker:
			r.refuseEdits(made)
			return
		}
	}
	if search >= 0 {
		r.refuseEdits(made)
	}
}

func (r *reader) refuseEdits(made int) {
	r.Actions = r.Actions[:made]
	r.Problems = append(r.Problems, "An edit was not made. It needs the file's path on a line above it, and the lines "+
		searchMarker+", "+dividerMarker+" and "+replaceMarker+", in that order.")
}
