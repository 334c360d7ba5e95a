package guard

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
)

var removal = regexp.MustCompile(`(?i)\b(remov|delet|drop|renam|replac|mov|split|merg|refactor|rewrit|extract|clean)\w*`)

// AsksForRemoval reports whether a goal gives reason for code to go.
func AsksForRemoval(goal string) bool { return removal.MatchString(goal) }

// Lost returns the public functions and classes of a file that its next version no longer has, or has only in comments.
func Lost(name, before, after string) []string {
	after = Code(name, after)
	return slices.DeleteFunc(Definitions(name, before), func(defined string) bool {
		return strings.HasPrefix(defined, "_") || strings.Contains(after, defined)
	})
}

// Code returns a source without its comments.
func Code(name, source string) string {
	file, err := syntax.Parse(name, []byte(source))
	if err != nil {
		return source
	}
	for _, comment := range slices.Backward(file.Comments) {
		source = source[:comment.Start] + source[comment.End():]
	}
	return source
}

// Definitions returns the names of the functions and classes in a source file.
func Definitions(name, source string) (names []string) {
	file, err := syntax.Parse(name, []byte(source))
	if err != nil {
		return nil
	}
	for n := range file.Root.Find("function_definition", "class_definition", "function_declaration", "method_declaration", "class_declaration",
		"method_definition", "generator_function_declaration", "variable_declarator") {
		isFunction := !n.Is("variable_declarator") || n.Child("value").Class() == syntax.Function
		if isFunction && n.Parent.Within(syntax.Function) == nil {
			names = append(names, n.Child("name").Source())
		}
	}
	return names
}
