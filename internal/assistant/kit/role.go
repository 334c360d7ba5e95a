package kit

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"forge/internal/text"
)

//go:embed agents/*.md
var builtIn embed.FS

// Role is a kind of child agent.
type Role struct {
	Name, Description, Prompt string
	// Tools has patterns of the names of those that it may use. With none, it has all of its parent's.
	Tools []string
	// IsReadOnly takes from it all tools that write or execute.
	IsReadOnly bool
}

var frontMatter = regexp.MustCompile(`(?s)^---[ \t]*\n(.*?\n)??---[ \t]*(?:\n|$)(.*)$`)

// parseRole reads Markdown under YAML front matter. Fields that other agents' files have are passed over.
func parseRole(file string, data []byte) (Role, error) {
	parts := frontMatter.FindStringSubmatch(strings.TrimSpace(string(text.Decode(data))))
	if parts == nil {
		return Role{}, errors.New("it must start with its description between two lines of ---")
	}
	var given map[string]any
	if err := yaml.Unmarshal([]byte(parts[1]), &given); err != nil {
		return Role{}, err
	}
	role, base := Role{Prompt: strings.TrimSpace(parts[2])}, path.Base(file)
	for key, value := range given {
		written := strings.TrimSpace(strings.TrimPrefix(fmt.Sprint(value), fmt.Sprint(nil)))
		switch strings.ReplaceAll(strings.ToLower(key), "-", "_") {
		case "name":
			role.Name = written
		case "description":
			role.Description = written
		case "tools": // a list prints as [a b]
			if role.Tools = strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune("[], ;\n", r) }); len(role.Tools) == 0 {
				return role, errors.New("its list of tools is empty; leave that out to give it all")
			}
		case "read_only":
			role.IsReadOnly = !text.Words("false no off 0")[strings.ToLower(written)]
		}
	}
	switch role.Name = strings.ToLower(cmp.Or(role.Name, strings.TrimSuffix(base, path.Ext(base)))); {
	case !plainName.MatchString(role.Name):
		return role, fmt.Errorf("its name, %q, %s", role.Name, nameRule)
	case role.Description == "" || role.Prompt == "":
		return role, errors.New("it needs a description in its front matter, and its instructions below that")
	}
	return role, nil
}
