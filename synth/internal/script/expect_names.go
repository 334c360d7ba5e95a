package script

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"forge/synth/internal/blueprint"
)

func kindOf(extension string) string {
	for kind, extensions := range blueprint.FileKinds {
		if slices.Contains(strings.Fields(extensions), extension) {
			return kind
		}
	}
	return "Other"
}

// splitName cuts a file's name before its extension, as Python does.
func splitName(name string) (stem, suffix string) {
	if suffix = path.Ext(name); suffix == name || suffix == "." {
		suffix = ""
	}
	return strings.TrimSuffix(name, suffix), suffix
}

// newName works out what edits make of the name of a file at a position, counted from 1.
func newName(name, modified string, position int, edits []blueprint.NameEdit) string {
	stem, suffix := splitName(name)
	for _, edit := range edits {
		text := edit.Text.Text
		day := cmp.Or(map[string]string{"today": now.Format(time.DateOnly), "now": now.Format(time.DateOnly + "_150405")}[text], datePart(modified, "day"))
		switch edit.Kind {
		case "lower":
			stem, suffix = strings.ToLower(stem), strings.ToLower(suffix)
		case "upper":
			stem, suffix = strings.ToUpper(stem), strings.ToUpper(suffix)
		case "title":
			stem = titled(stem)
		case "lower_extension":
			suffix = strings.ToLower(suffix)
		case "replace":
			stem = strings.ReplaceAll(stem, text, edit.With.Text)
		case "prefix":
			stem = text + stem
		case "suffix":
			stem += text
		case "unprefix":
			stem = strings.TrimPrefix(stem, text)
		case "unsuffix":
			stem = strings.TrimSuffix(stem, text)
		case "extension":
			suffix = "." + text
		case "second_extension":
			stem, suffix = stem+suffix, "."+text
		case "number":
			stem = fmt.Sprintf("%03d_%s", position, stem)
		case "sequence":
			digits, _ := strconv.Atoi(edit.With.Text)
			stem = fmt.Sprintf("%s%0*d", text, digits, position)
		case "date_prefix":
			stem = day + "_" + stem
		case "date_suffix":
			stem += "_" + day
		}
	}
	return stem + suffix
}
