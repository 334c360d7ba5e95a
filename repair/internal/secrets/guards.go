package secrets

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
)

// This file tells the secrets that let others in from those that the program presents. With the variable unset the first
// must become something that nobody knows, since an empty password or signing key is known to all.

var (
	outbound = regexp.MustCompile(`(^|_)(DB|DATABASE|PG|POSTGRES|MYSQL|MONGO|REDIS|SMTP|MAIL|FTP|AWS|S3|STRIPE|OPENAI|TWILIO|CLIENT|CONSUMER|PROXY|BOT)(_|$)`)
	cipher   = regexp.MustCompile(`ENCRYPT|FERNET|AES|CIPHER|PRIVATE_KEY`)
	checks   = regexp.MustCompile(`[=!]=|\b(in|case)\b|(?i:compare|equal|includes|contains|\.has\(|verify|check|valid|middleware|guard|auth\w*\()`)
)

// isGuard reports whether the program may check others against a secret.
func (m *mover) isGuard(s *secret) bool {
	// A host beside it settles only a bare "password": a file of settings has hosts beside everything.
	isForHost := s.isRemote && (isGeneric(s.name) || s.owner == "")
	switch {
	case s.isCompared || !isForHost && len(s.before) == 0 && m.isChecked(s.name):
		return true
	case s.isIssued, outbound.MatchString(s.variable), cipher.MatchString(s.variable):
		return false
	}
	return secretName.MatchString(s.variable) || secretName.MatchString(shouted(s.name)) || strings.Contains(s.variable, "ADMIN") ||
		s.variable == "KEY" || passwordName.MatchString(s.variable) && !isForHost
}

// isChecked reports whether a name is on any line of the project that seems to compare something.
func (m *mover) isChecked(name string) bool {
	if name == "" {
		return false
	}
	word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
	for _, source := range m.sources {
		if !strings.Contains(source, name) {
			continue
		}
		for line := range strings.Lines(source) {
			if strings.Contains(line, name) && word.MatchString(line) && checks.MatchString(line) {
				return true
			}
		}
	}
	return false
}

// isNeededOnLoading reports whether a key goes to a cipher as its file loads, which would refuse an empty one.
func isNeededOnLoading(file *syntax.File, s *secret) bool {
	for _, call := range file.Calls {
		if call.Within(syntax.Function) == nil && cipher.MatchString(strings.ToUpper(call.Name)) &&
			(call.Holds(s.node) || s.name != "" && strings.Contains(call.Text, s.name)) {
			return true
		}
	}
	return false
}
