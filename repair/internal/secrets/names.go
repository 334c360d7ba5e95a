package secrets

import (
	"regexp"
	"strings"
	"unicode"
)

// This file tells a secret by the name that it is given.

var (
	wordStart = regexp.MustCompile(`([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])`)
	notWord   = regexp.MustCompile(`[^A-Za-z\d]+`)
)

// shouted returns a name as an environment variable spells it.
func shouted(name string) string {
	return strings.ToUpper(strings.Trim(notWord.ReplaceAllString(wordStart.ReplaceAllString(name, "$1${3}_$2$4"), "_"), "_"))
}

var (
	passwordName = regexp.MustCompile(`(PASSW(OR)?D|PASSPHRASE|(^|_)(PASS|PWD|PW))$`)
	secretName   = regexp.MustCompile(`(SECRET|(^|_)(SECRET|SIGNING|JWT|SESSION|HMAC|ENCRYPTION|MASTER)_?KEY(_BASE)?|SECRET_ACCESS_KEY)$`)
	keyName      = regexp.MustCompile(`(^|_)(API_?KEYS?|(ACCESS|PRIVATE|AUTH|APP|ADMIN|LICEN[SC]E)_?KEY(_ID)?|` +
		`(API|AUTH|ACCESS|REFRESH|BEARER|BOT|ADMIN|SECRET|GITHUB|SLACK|SERVICE|WEBHOOK)_?TOKENS?)$`)
	weakName = regexp.MustCompile(`(^|_)(KEY|TOKEN|AUTH|AUTHORIZATION|CREDENTIALS?)$`)
	service  = regexp.MustCompile(`STRIPE|SENDGRID|MAILGUN|TWILIO|OPENAI|ANTHROPIC|GOOGLE|MAPS|WEATHER|PAYMENT|SERVICE`)
	// otherName matches the names of what only concerns a secret, or is not one in spite of its ending.
	otherName = regexp.MustCompile(`(^|_)(PUBLIC|PUB|PUBLISHABLE|CACHE|ERR|ERROR|MSG|LABEL|PROMPT|INVALID|WRONG|MISSING|FORGOT|RESET|CHANGE|CONFIRM|SHOW|HIDE|` +
		`ENV|HEADER|FIELD|TYPE|KIND|METHOD|MODE|ACTION|ROUTE|EXAMPLE|SAMPLE|FIRST|SECOND|NEXT|PAGE|HASHED|IS|HAS|NO)_`)

	locator  = regexp.MustCompile(`^(\w+://|[./~#-]|[A-Z]:\\)|\.(pem|key|json|txt|html|env|ya?ml|crt)$|^[A-Z]+(_[A-Z\d]+)+$|^(?i:x-[a-z-]+)$|^\$(2[aby]|argon2|scrypt)|\\[dws]|^\^|\|`)
	typeName = regexp.MustCompile(`(?i)^(str|string|text|varchar.*|required|optional|hidden|true|false|yes|no|on|off|bearer|basic|authorization|(new|current)-password)$`)
	prose    = regexp.MustCompile(`(?i)[:.?!] *$|\b(enter|password|token|invalid|must|please|required|the|your|for|of|is|to|not)\b`)
)

// isStrong reports whether a name says that it is a secret's, whatever its value looks like.
func isStrong(name string) bool {
	name = shouted(name)
	return passwordName.MatchString(name) || secretName.MatchString(name) || keyName.MatchString(name)
}

// isNamedSecret reports whether a value that is given to a name is a credential. In a login, the name has a user or a host
// beside it, which makes even a plain word count.
func isNamedSecret(name, value string, isLogin, isField bool) bool {
	if name = shouted(name); !isStrong(name) && !weakName.MatchString(name) {
		return false
	}
	isSigning := secretName.MatchString(name)
	switch {
	case len(value) < 3, isPlaceholder(value), locator.MatchString(value), typeName.MatchString(value), otherName.MatchString(name):
		return false
	case strings.ContainsFunc(value, unicode.IsSpace):
		return !prose.MatchString(value) && !strings.Contains(value, "\n") && (isSigning || passwordName.MatchString(name) && !isField)
	case strings.ReplaceAll(shouted(value), "_", "") == strings.ReplaceAll(name, "_", ""):
		return isLogin && value == strings.ToLower(value) && passwordName.MatchString(name)
	case isSigning:
		return true
	case passwordName.MatchString(name):
		isWord := !strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
		return isLogin || !isWord || !isField && name != "PASS" && name != "PWD" && (isGeneric(value) || !passwordName.MatchString(shouted(value)))
	case keyName.MatchString(name):
		return len(value) >= 6 && (mixesDigits(value) || !keyName.MatchString(shouted(value)) || strings.Count(value, "-") > 1)
	case weakName.MatchString(name) && (strings.HasSuffix(name, "TOKEN") || service.MatchString(name)):
		return len(value) >= 10 && strings.ContainsFunc(value, unicode.IsDigit) && mixesDigits(value)
	}
	return weakName.MatchString(name) && isRandom(value)
}
