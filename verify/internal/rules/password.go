package rules

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
)

var (
	fastHash = regexp.MustCompile(`^(hashlib\.(md5|sha\d+(_\d+)?|blake2[bs]|new)|crypto\.(createHash|hash)|crypto/(md5|sha\d+)\.(Sum|New)\d*|md5|sha1)` +
		`(\(\)\.(update|Write))*$`)
	passwordName = regexp.MustCompile(`(?i)passw(or)?d(_?(bytes|text|str|plain))?$|^(pwd|pw)$`)
)

var weakPasswordHash = Rule{
	ID: "weak-password-hash", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "a password goes through a fast hash",
	Fix:     "Use Argon2, scrypt or bcrypt",
	needs:   []string{"passw|pw", "hash|crypto|md5|sha1"},
	find: calls(func(s Source, call syntax.Call) bool {
		if !holdsAny(call.Name, "hash", "crypto", "md5", "sha1") || !fastHash.MatchString(call.Name) {
			return false
		}
		function := call.Within(syntax.Function)
		if holdsAny(function.Source(), "bcrypt", "scrypt", "argon2", "pbkdf2", "pwned", "getcwd", "cwd()", "Getwd") { // a step to a slow hash, a look-up, or the other pwd
			return false
		}
		name := strings.ToLower(function.Child("name").Source())
		hashesPasswords := strings.Contains(name, "hash") && strings.Contains(name, "passw") && !holdsAny(name, "token", "reset")
		return slices.ContainsFunc(call.Arguments(), func(argument *syntax.Node) bool {
			for word := range argument.Find("identifier", "property_identifier", "field_identifier", "string", "interpreted_string_literal") {
				if hashesPasswords && word.Class() == syntax.Name || passwordName.MatchString(lastWord(word)) {
					return true
				}
			}
			return slices.ContainsFunc(s.origins(argument, func(*syntax.Node, bool) bool { return true }), func(variable *syntax.Node) bool {
				return passwordName.MatchString(variable.Text)
			})
		})
	}),
}
