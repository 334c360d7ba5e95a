package toolchain

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
	"forge/workspaces"
)

var (
	// namedRequirement is a name with optional extras, versions and marker. A URL or a path would run code to install.
	namedRequirement = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)\s*(\[[\w.,\s-]*\])?([\s\w.,*+!<>=~()-]*)(;.*)?$`)
	archiveName      = regexp.MustCompile(`(?i)^[^;]*\.(zip|whl|tar|tgz|tbz|txz|tlz|gz|bz2|xz|lz|lzma)\s*(\[[^;]*)?(;|$)`)
	include          = regexp.MustCompile(`^(?:-r\s*|--requirement[\s=]+)(\S+)$`)
	// needless lines install the project itself, which is used in place, or narrow a choice of versions.
	needless       = regexp.MustCompile(`^(-e\s*|--editable[\s=]+)?\./?(\[.*\])?$|^(-c|--constraint|--only-binary|--prefer-binary|--require-hashes)`)
	trimmings      = regexp.MustCompile(`(^|\s)#.*|\s--hash[=\s]\S+`)
	nameSeparators = regexp.MustCompile(`[-_.]+`)

	requirementFiles = []string{
		"requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt", "requirements-test.txt",
		"requirements_test.txt", "test-requirements.txt", "tests/requirements.txt",
		"requirements/base.txt", "requirements/dev.txt", "requirements/test.txt", "requirements/tests.txt",
	}
)

// readRequirements returns, sorted, what a project declares for running and testing it.
func readRequirements(project workspaces.Folder) ([]string, error) {
	manifest, err := readPyproject(project)
	if err != nil {
		return nil, &InstallError{what: "the project's dependencies", output: err.Error()}
	}
	declared := map[string][]string{"pyproject.toml": manifest.requirements(), "setup.py": setupRequirements(project)}
	files := slices.Clone(requirementFiles)
	for i := 0; i < len(files); i++ {
		source, err := project.Text(files[i])
		if err != nil && (i >= len(requirementFiles) || task.CodeOf(err) == task.PayloadTooLarge) {
			return nil, &InstallError{what: "the project's dependencies", output: err.Error()}
		}
		for _, line := range requirementLines(source) {
			if match := include.FindStringSubmatch(line); match == nil {
				declared[files[i]] = append(declared[files[i]], line)
			} else if name := path.Join(path.Dir(files[i]), match[1]); !slices.Contains(files, name) {
				files = append(files, name)
			}
		}
	}
	var requirements []string
	for _, file := range slices.Sorted(maps.Keys(declared)) {
		for _, line := range slices.DeleteFunc(declared[file], needless.MatchString) {
			if !namedRequirement.MatchString(line) || archiveName.MatchString(line) {
				return nil, &InstallError{what: file, output: "only named packages are installed, unless " + ConfigFile + " has a setup command, and this is not one: " + line}
			}
			if packageName(line) != NormalizePackage(manifest.name()) {
				requirements = append(requirements, line)
			}
		}
	}
	slices.Sort(requirements)
	return slices.Compact(requirements), nil
}

func requirementLines(text string) []string {
	var lines []string
	for line := range strings.Lines(strings.ReplaceAll(text, "\\\n", " ")) {
		if line = strings.TrimSpace(trimmings.ReplaceAllString(line, "")); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

var (
	setupList   = regexp.MustCompile(`(?s)\b(?:install_requires|tests_require)\s*=\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]`)
	quotedText  = regexp.MustCompile(`"([^"\n]+)"|'([^'\n]+)'`)
	setupOption = regexp.MustCompile(`(?m)^install_requires\s*=(.*(?:\n[ \t].*)*)`)
)

// setupRequirements returns those that setup.py and setup.cfg list literally.
func setupRequirements(project workspaces.Folder) (lines []string) {
	program, _ := project.Text("setup.py")
	for _, list := range setupList.FindAllStringSubmatch(program, -1) {
		for _, item := range quotedText.FindAllStringSubmatch(list[1], -1) {
			lines = append(lines, item[1]+item[2])
		}
	}
	settings, _ := project.Text("setup.cfg")
	if option := setupOption.FindStringSubmatch(settings); option != nil && !strings.Contains(option[1], "file:") {
		lines = append(lines, requirementLines(option[1])...)
	}
	return lines
}

// lockedVersions returns, as pip's constraints, each package that a lock file holds at one version.
func lockedVersions(project workspaces.Folder) []string {
	versions := map[string][]string{}
	for _, file := range []string{"uv.lock", "poetry.lock", "pdm.lock"} {
		var lock struct {
			Package []struct{ Name, Version string }
		}
		_ = readTOML(project, file, &lock) // without it, the declared ranges still hold
		for _, locked := range lock.Package {
			versions[locked.Name] = append(versions[locked.Name], locked.Version)
		}
	}
	var constraints []string
	for _, name := range slices.Sorted(maps.Keys(versions)) {
		if line := name + "==" + versions[name][0]; len(versions[name]) == 1 && versions[name][0] != "" && namedRequirement.MatchString(line) {
			constraints = append(constraints, line)
		}
	}
	return constraints
}

func packageName(requirement string) string {
	return NormalizePackage(namedRequirement.FindStringSubmatch(requirement)[1])
}

// NormalizePackage spells a Python package's name the one way that indexes do: in lower case, with hyphens.
func NormalizePackage(name string) string {
	return nameSeparators.ReplaceAllString(strings.ToLower(name), "-")
}
