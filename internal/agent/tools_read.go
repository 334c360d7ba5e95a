package agent

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"forge/internal/text"
)

// maxListed bounds the lines of a listing or a search.
const maxListed = 200

// under returns the regular files in a folder, or the one file of that name.
func (f *Files) under(ctx context.Context, name string) (names []string, _ error) {
	files, err := f.list(ctx)
	name = strings.Trim(cleaned(name), "/")
	for _, file := range files {
		if file.Mode.IsRegular() && (name == "" || name == "." || file.Path == name || strings.HasPrefix(file.Path, name+"/")) {
			names = append(names, file.Path)
		}
	}
	return names, err
}

func listed(lines []string) string {
	if more := len(lines) - maxListed; more > 0 {
		lines = append(lines[:maxListed], fmt.Sprintf("and %d more; narrow it down", more))
	}
	return strings.Join(lines, "\n")
}

var listTool = NewTool("list", "List the project's files.", func(ctx context.Context, files *Files, in struct {
	Path string `json:"path,omitempty" doc:"A folder"`
}) (string, error) {
	names, err := files.under(ctx, in.Path)
	slices.SortStableFunc(names, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return listed(names), err
})

var readTool = NewTool("read", "Read a file.", func(ctx context.Context, files *Files, in struct {
	Path string `json:"path"`
	From int    `json:"from_line,omitempty"`
}) (string, error) {
	content, err := files.existing(ctx, in.Path)
	if err == nil && files.checkout != nil {
		files.checkout.Saw(cleaned(in.Path), content)
	}
	var out strings.Builder
	number := 0
	for line := range strings.Lines(string(text.Decode([]byte(content)))) {
		if number++; out.Len() > 0 && out.Len()+len(line) > maxResultBytes-100 {
			return out.String() + fmt.Sprintf("[the file goes on: read it with from_line %d]", number), nil
		} else if number >= in.From {
			out.WriteString(line)
		}
	}
	return out.String(), err
})

var searchTool = NewTool("search", "Find the lines that match a regular expression.", func(ctx context.Context, files *Files, in struct {
	Pattern string `json:"pattern"`
	Path    string `json:"path,omitempty" doc:"A file or a folder"`
}) (string, error) {
	pattern, err := regexp.Compile(in.Pattern)
	if err != nil { // such as "save(", which is meant as it stands
		pattern = regexp.MustCompile(regexp.QuoteMeta(in.Pattern))
	}
	names, err := files.under(ctx, in.Path)
	var found []string
	for _, name := range names {
		content, _, unreadable := files.read(name)
		if unreadable != nil || ctx.Err() != nil {
			continue
		}
		for i, line := range strings.Split(string(text.Decode([]byte(content))), "\n") {
			if pattern.MatchString(line) {
				found = append(found, fmt.Sprintf("%s:%d: %.200s", name, i+1, line))
			}
		}
	}
	return listed(found), err
})
