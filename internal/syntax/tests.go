package syntax

import (
	"path"
	"slices"
	"strings"

	"forge/internal/text"
)

var testFolders = text.Words(`test tests __tests__ __mocks__ e2e`)

// IsTest tells by a slash-separated path whether a file holds tests, or something that only they use.
func IsTest(file string) bool {
	name := path.Base(file)
	stem := strings.TrimSuffix(name, path.Ext(name))
	if path.Ext(name) == ".go" {
		return strings.HasSuffix(stem, "_test")
	}
	if LanguageOf(name) == JavaScript && (strings.HasSuffix(stem, ".spec") || strings.HasPrefix(file, "spec/")) {
		return true
	}
	return slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool { return testFolders[folder] }) ||
		testFolders[stem] || stem == "conftest" || strings.HasPrefix(stem, "test_") ||
		strings.HasSuffix(stem, "_test") || testFolders[strings.TrimPrefix(path.Ext(stem), ".")]
}
