package packages

import (
	"cmp"
	"regexp"
	"strings"

	"forge/internal/text"
)

// ecosystem is how one stack spells its packages.
type ecosystem struct {
	title, example string
	name, version  *regexp.Regexp
	// pin stands between a name and its version, and inner between an import and a part of it.
	pin, inner string
	// prefix starts every version, and series ends one that stands for all that start with it.
	prefix, series string
	// standard lists the first parts of the standard library's imports.
	standard string
}

var ecosystems = map[string]ecosystem{
	"python": {
		title: "Python", example: "requests", pin: "==", inner: ".", series: ".*", standard: pythonStandard,
		name:    regexp.MustCompile(`^[A-Za-z0-9]([\w.-]*[A-Za-z0-9])?$`),
		version: regexp.MustCompile(`^\d+(\.\d+)*((a|b|rc)\d+)?(\.post\d+)?(\.dev\d+)?$`),
	},
	"node": {
		title: "Node", example: "zod", pin: "@", inner: "/", standard: nodeStandard,
		name:    regexp.MustCompile(`^(@[a-z0-9][\w.-]*/)?[A-Za-z0-9][\w.-]*$`),
		version: regexp.MustCompile(`^\d+\.\d+\.\d+(-[\w.-]+)?$`),
	},
	"go": {
		title: "Go", example: "github.com/google/uuid", pin: "@", inner: "/", prefix: "v", standard: goStandard,
		name:    regexp.MustCompile(`^[a-z0-9][a-z0-9-]*(\.[a-z0-9-]+)+(/\w[\w.~-]*)+$`),
		version: regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?(\+incompatible)?$`),
	},
}

var (
	importPath = regexp.MustCompile(`^@?\w[\w.-]*(/\w[\w.-]*)*$`)
	separators = regexp.MustCompile(`[-_.]+`)
)

// key spells a name so that two of the same package are equal.
func (e ecosystem) key(name string) string {
	if name = strings.ToLower(name); e.inner == "." {
		return separators.ReplaceAllString(name, "-")
	}
	return name
}

// importOf returns the name that a package is imported by, unless its entry says otherwise.
func (e ecosystem) importOf(name string) string {
	if e.inner == "." {
		return strings.ReplaceAll(e.key(name), "-", "_")
	}
	return name
}

// provides reports whether name is an import, or a part of it.
func (e ecosystem) provides(imported, name string) bool {
	return strings.HasPrefix(strings.ToLower(name)+e.inner, strings.ToLower(imported)+e.inner)
}

// split takes a version out of a name such as "a==1.2", and spells it as the registry does.
func (e ecosystem) split(name, version string) (string, string) {
	if at := strings.LastIndex(name, e.pin); at > 0 {
		name, version = name[:at], cmp.Or(name[at+len(e.pin):], version)
	}
	if version = strings.TrimLeft(version, "="); version == "" || strings.EqualFold(version, "latest") {
		return name, ""
	}
	return name, e.prefix + strings.TrimPrefix(version, "v")
}

func (e ecosystem) isStandard(name string) bool {
	top, _, _ := strings.Cut(strings.ToLower(name), e.inner)
	return text.Words(e.standard)[top] || e.title == "Node" && strings.HasPrefix(name, "node:")
}
