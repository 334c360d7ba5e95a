package survey

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
)

// Route is an operation that the source declares, with its path as OpenAPI writes it. With no Method, it is a prefix
// under which some routes are mounted.
type Route struct {
	Method, Path string
	File         string
	Line         int
}

var (
	routePattern = regexp.MustCompile(`^(?:(GET|POST|PUT|PATCH|DELETE) +)?(/[\w./:<>{}$-]*)$`)
	parameter    = regexp.MustCompile(`<(?:\w+:)?(\w+)>|\{(\w+)[^}]*\}|:(\w+)`)
	verbs        = text.Words(`GET POST PUT PATCH DELETE`)
	mounters     = text.Words(`use mount Mount Group Route PathPrefix StripPrefix`)
	registrars   = text.Words(`route Handle HandleFunc`)
)

func routes(file *syntax.File) (found []Route) {
	for _, call := range file.Calls {
		if prefix := mountPoint(call); routePattern.MatchString(prefix) && prefix != "/" {
			found = append(found, Route{Path: parameter.ReplaceAllString(strings.TrimSuffix(prefix, "/"), "{$1$2$3}")})
			continue
		} else if call.Name == "django.urls.path" {
			found = append(found, Route{http.MethodGet, parameter.ReplaceAllString("/"+syntax.Unquoted(call.Argument(0, "route")), "{$1$2$3}"), file.Path, call.Line})
		}
		method := strings.ToUpper(call.Method)
		isDeclared := call.Parent.Is("decorator") || file.Language != syntax.Python && len(call.Arguments()) > 1 && call.Argument(1, "").Class() != syntax.List
		if !isDeclared || !verbs[method] && !registrars[call.Method] {
			continue
		}
		match := routePattern.FindStringSubmatch(syntax.Unquoted(call.Argument(0, "path")))
		if match == nil {
			continue
		}
		methods := []string{method}
		if listed := call.Argument(-1, "methods"); listed != nil {
			methods = strings.FieldsFunc(strings.ToUpper(listed.Text), func(r rune) bool { return r < 'A' || r > 'Z' })
		} else if match[1] != "" {
			methods[0] = strings.Clone(match[1])
		} else if !verbs[method] {
			methods[0] = http.MethodGet
		}
		for _, method := range methods {
			found = append(found, Route{method, parameter.ReplaceAllString(strings.TrimSuffix(match[2], "{$}"), "{$1$2$3}"), file.Path, call.Line})
		}
	}
	return found
}

// mountPoint returns the prefix that a call puts before a router's paths, or "".
func mountPoint(call syntax.Call) string {
	switch {
	case call.Name == "django.urls.path" && strings.HasPrefix(call.Argument(1, "").Source(), "include("):
		return "/" + syntax.Unquoted(call.Argument(0, ""))
	case mounters[call.Method]:
		return syntax.Unquoted(call.Argument(0, ""))
	case call.Child("arguments") == nil || !strings.Contains(call.Child("arguments").Text, "prefix"):
		return ""
	}
	return syntax.Unquoted(cmp.Or(call.Argument(-1, "url_prefix"), call.Argument(-1, "prefix")))
}

// maxMounted bounds what Mounted returns.
const maxMounted = 600

// Mounted returns each operation at every path where it may be: as it is declared, under each prefix, and under each
// two. Which router gets which prefix is decided at run time.
func Mounted(declared []Route) (all []Route) {
	var prefixes []string
	for _, route := range declared {
		if route.Method == "" && !slices.Contains(prefixes, route.Path) {
			prefixes = append(prefixes, route.Path)
		} else if route.Method != "" {
			all = append(all, route)
		}
	}
	for level, last := 0, all; level < 2; level++ {
		var next []Route
		for _, route := range last {
			for _, prefix := range prefixes[:min(len(prefixes), max(0, maxMounted-len(all)-len(next)))] {
				if !strings.HasPrefix(route.Path, prefix) {
					next = append(next, Route{route.Method, prefix + route.Path, route.File, route.Line})
				}
			}
		}
		all, last = append(all, next...), next
	}
	return all
}
