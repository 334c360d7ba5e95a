package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

var (
	// namedRequirement is a name with optional extras, versions and marker. A URL or a path would run code to install.
	namedRequirement = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)\s*(\[[\w.,\s-]*\])?[\s\w.,*+!<>=~()-]*(;.*)?$`)
	archiveName      = regexp.MustCompile(`(?i)^[^;]*\.(zip|whl|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma)\s*(\[[^;]*)?(;|$)`)
	include          = regexp.MustCompile(`^(?:-r\s*|--requirement[\s=]+)(\S+)$`)
	comment          = regexp.MustCompile(`(^|\s)#.*`)
	nameSeparators   = regexp.MustCompile(`[-_.]+`)
)

// readRequirements returns the sorted lines of requirements.txt and requirements-dev.txt, and of the files they include.
func readRequirements(project workspaces.Folder) ([]string, error) {
	files := []string{"requirements.txt", "requirements-dev.txt"}
	optional := len(files)
	var requirements []string
	for i := 0; i < len(files); i++ {
		data, err := readText(project, files[i])
		if i < optional && task.CodeOf(err) == task.NotFound {
			continue
		} else if err != nil {
			return nil, &InstallError{What: "the project's dependencies", Output: err.Error()}
		}
		for _, line := range requirementLines(string(data)) {
			if match := include.FindStringSubmatch(line); match != nil {
				if name := path.Join(path.Dir(files[i]), match[1]); !slices.Contains(files, name) {
					files = append(files, name)
				}
			} else if namedRequirement.MatchString(line) && !archiveName.MatchString(line) {
				requirements = append(requirements, line)
			} else {
				return nil, &InstallError{What: files[i], Output: "only named packages are installed, and this line is not one: " + line}
			}
		}
	}
	slices.Sort(requirements)
	return slices.Compact(requirements), nil
}

func requirementLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(comment.ReplaceAllString(line, "")); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func packageName(requirement string) string {
	return NormalizePackage(namedRequirement.FindStringSubmatch(requirement)[1])
}

// NormalizePackage spells a Python package's name the one way that indexes do: in lower case, with hyphens.
func NormalizePackage(name string) string {
	return nameSeparators.ReplaceAllString(strings.ToLower(name), "-")
}
