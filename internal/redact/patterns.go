package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pattern finds one shape of secret within a line.
type pattern struct {
	// hints are in lower case. The expression runs only on lines that hold one, since it is far slower than a search.
	hints []string
	// expr matches the secret in its last group that takes part.
	expr *regexp.Regexp
	// accept, if set, is given the whole match and the secret, and may rule it out.
	accept func(match, secret string) bool
}

// secretName is how the name of a secret ends: "access_token" is one, "token_type" is not.
const secretName = `(?:passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret|token|credentials?|` +
	`(?:api|access|secret|private|signing)[_-]?key)(?:[_-]?(?:confirmation|base))?`

var nameHints = []string{"pass", "pwd", "secret", "token", "credential", "key"}

var (
	// notSecretName matches the names of counts and of places in a list.
	notSecretName = regexp.MustCompile(`(?i)^[?&-]*(?:max|num|next|next[_-]?page|page|continuation|eos|bos|pad|unk)[_-]?token`)
	// portThenPath matches what follows the colon in http://host:8080/ann@example.com.
	portThenPath  = regexp.MustCompile(`^\d*[/?#]`)
	wordCharacter = regexp.MustCompile(`[\pL\pN]`)
)

var patterns = sync.OnceValue(func() []pattern {
	return []pattern{
		{ // keys that carry their issuer's prefix
			hints: []string{"sk-", "k_live_", "k_test_", "gsk_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-",
				"xox", "akia", "asia", "aiza", "ya29.", "hf_", "npm_", "pypi-"},
			expr: regexp.MustCompile(`(?:\b|\\[nrt]|\x1b\[[0-9;]*m)(sk-[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|(?:gsk|gh[pousr]|hf|npm)_[A-Za-z0-9]{30,}|` +
				`github_pat_\w{20,}|glpat-[\w-]{20,}|xox[abeprs]-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,}|` +
				`ya29\.[\w-]{20,}|pypi-AgE[\w-]{30,})`),
			accept: func(_, secret string) bool { return hasDigit(secret) || secret != strings.ToLower(secret) },
		},
		{ // JSON Web Tokens
			hints: []string{"eyj"},
			expr:  regexp.MustCompile(`(eyJ[\w-]{8,}\.[\w-]{3,}\.[\w-]*)`),
		},
		{ // the Authorization header
			hints: []string{"authorization"},
			expr:  regexp.MustCompile(`(?i)authorization[\\"']*[ \t]*[:=][ \t]*[\\"']*(?:bearer|basic|token)[ \t]+([\w.~+/=-]+)`),
		},
		{ // a bearer token elsewhere, but not "bearer authentication"
			hints:  []string{"bearer"},
			expr:   regexp.MustCompile(`(?i)\bbearer[ \t]+([\w.~+/=-]{8,})`),
			accept: func(_, secret string) bool { return hasDigit(secret) || len(secret) >= 20 },
		},
		{ // scheme://user:password@host
			hints:  []string{"://"},
			expr:   regexp.MustCompile(`://[^\s:/?#"'\[]*:([^\s/?#"]+|[^\s"@]+)@`),
			accept: func(_, secret string) bool { return !portThenPath.MatchString(secret) },
		},
		{ // scheme://token@host
			hints:  []string{"://"},
			expr:   regexp.MustCompile(`://([\w-]{16,})@`),
			accept: func(_, secret string) bool { return hasDigit(secret) },
		},
		{ // curl -u user:password
			hints: []string{"curl"},
			expr:  regexp.MustCompile(`[ \t](?:-u|--user)[ \t=]+["']?[^\s:"']+:([^\s"'$][^\s"']*)`),
		},
		{ // --password value
			hints:  nameHints,
			expr:   regexp.MustCompile(`(?i)--[\w-]*` + secretName + `[ \t]+([^\s"'$<\[{-][^\s"']*)`),
			accept: func(_, secret string) bool { return hasDigit(secret) },
		},
		{ // "api_keys": ["one", "two"], and "pwd": "value" unless it is a folder
			hints: nameHints,
			expr:  regexp.MustCompile(`(?i)(?:api[_-]?keys|passwords|secrets)"[ \t]*:[ \t]*\[[ \t]*"([^\]]+)"|"pwd"[ \t]*:[ \t]*"([^"/][^"]*)"`),
		},
		{ // PASSWORD=value in an environment, where & ends nothing
			hints: nameHints,
			expr:  regexp.MustCompile(`(?:^|[ \t])[A-Z_]*(?:PASSWORD|SECRET)=([^\s"'$<;&]+&[^\s"';&][^\s"';]*)`),
		},
		{ // "password": "value", in JSON, in JSON inside JSON, or in source
			hints: nameHints,
			expr: regexp.MustCompile(`(?i)\w*` + secretName + `(?:\\?["'])?[ \t]*[:=][ \t]*` +
				`(?:"((?:[^"\\]|\\.)+)"|'((?:[^'\\]|\\.)+)'|\\"(.+?)\\")`),
			accept: isQuotedSecret,
		},
		{ // PASSWORD=value, ?token=value, X-API-Key: value
			hints:  nameHints,
			expr:   regexp.MustCompile(`(?i)[\w?&-]*` + secretName + `(?:=|:[ \t]+|[ \t]+=[ \t]+)([^\s"'&,;\\]+)`),
			accept: isBareSecret,
		},
	}
})

// isQuotedSecret rules out the code between two strings, as in `print("token:", tok, "line:")`.
func isQuotedSecret(match, secret string) bool {
	label := match[:strings.LastIndex(match, secret)]
	nameIsQuoted := strings.Count(label, `"`)+strings.Count(label, "'") > 1
	isCode := strings.ContainsAny(secret[:1], ",) ") || !wordCharacter.MatchString(secret)
	return !notSecretName.MatchString(match) && (nameIsQuoted || !isCode)
}

// isBareSecret tells an unquoted value from code such as `token = next(tokens)` and prose such as "token: expired".
func isBareSecret(match, secret string) bool {
	label := strings.TrimSuffix(match, secret)
	name, _, isAssignment := strings.Cut(strings.ToLower(label), " = ")
	isVariable := isAssignment && strings.HasPrefix(secret, name) // token = token_v2
	if strings.ContainsAny(secret[:1], "$<{[=*") || isVariable || notSecretName.MatchString(match) {
		return false
	}
	isSetting := label == strings.ToUpper(label) || strings.ContainsAny(label, "?&") || strings.HasPrefix(label, "--")
	if isSetting && strings.HasSuffix(label, "=") || strings.HasPrefix(strings.ToLower(label), "x-") {
		return true
	}
	isCode := strings.ContainsAny(secret, "()[]{}.")
	return !isCode && (len(secret) >= 6 && hasDigit(secret) || len(secret) >= 32)
}

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

func patternSpans(text string) []span {
	var found []span
	for offset := 0; offset < len(text); {
		line := text[offset:]
		if end := strings.IndexAny(line, "\r\n"); end >= 0 {
			line = line[:end]
		}
		lower := strings.ToLower(line)
		for _, p := range patterns() {
			if slices.ContainsFunc(p.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
				found = p.appendSpans(found, line, offset)
			}
		}
		offset += len(line) + 1
	}
	return found
}

func (p pattern) appendSpans(found []span, line string, offset int) []span {
	for _, groups := range p.expr.FindAllStringSubmatchIndex(line, -1) {
		last := len(groups) - 2
		for groups[last] < 0 {
			last -= 2
		}
		start, end := groups[last], groups[last+1]
		if p.accept == nil || p.accept(line[groups[0]:groups[1]], line[start:end]) {
			found = append(found, span{offset + start, offset + end})
		}
	}
	return found
}
