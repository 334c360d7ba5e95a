package secrets

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"forge/internal/redact"
)

// look is a shape by which a secret is known within any text.
type look struct {
	// hints are in lower case. The pattern, which is far slower than a search, runs only on a text that holds one.
	hints string
	// pattern has the secret as its first group.
	pattern *regexp.Regexp
	// name is that of its variable, if nothing tells a better one.
	name   string
	accept func(secret string) bool
}

var looks = []look{
	{"-----begin", regexp.MustCompile(`(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----.*[A-Za-z0-9+/]{20}.*-----END [A-Z ]*PRIVATE KEY-----\s*)`), "PRIVATE_KEY", nil},
	{"://", regexp.MustCompile(`\w://[^\s:/?#"'\[]*:([^\s/?#"']+)@[\w\x00\[{%$]`), "PASSWORD", isNoExample},
	{"@tcp @unix @( @/", regexp.MustCompile(`^\w+:([^\s@]+)@(?:tcp|unix)?[(/]`), "DB_PASSWORD", isNoExample},
	{"password= pwd=", regexp.MustCompile(`(?i)\b(?:host|user|dbname|server|uid|database)=.*\b(?:password|pwd)=([^\s;&'"]+)`), "DB_PASSWORD", nil},
	{"bearer basic token", regexp.MustCompile(`(?i)^(?:authorization: *)?(?:bearer|basic|token) +([\w.~+/=-]{8,})$`), "API_TOKEN", mixesDigits},
	{"://", regexp.MustCompile(`(?i)://\S*[?&](?:api_?key|key|appid|(?:access_)?token|(?:client_)?secret|password)=([\w.~+/-]{8,})`), "API_KEY", mixesDigits},
	{"hooks", regexp.MustCompile(`(https://(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/[\w/-]{24,})`), "WEBHOOK_URL", nil},
	{"sg. whsec_ shp dop_v1_ :aa", regexp.MustCompile(`\b(SG\.[\w-]{16,}\.[\w-]{16,}|whsec_\w{16,}|shp(?:at|ss)_\w{32}|dop_v1_\w{32,}|\d{8,10}:AA[\w-]{30,})`), "API_KEY", nil},
	{"sk- k_live_ k_test_ gsk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox akia asia aiza ya29. hf_ npm_ pypi- eyj", regexp.MustCompile(`([\w][\w.-]{15,})`), "API_KEY", hasIssuersShape},
}

// issuers name a variable after how its value starts.
var issuers = [][2]string{
	{"sk-ant-", "ANTHROPIC_API_KEY"}, {"sk_", "STRIPE_API_KEY"}, {"gh", "GITHUB_TOKEN"}, {"github_", "GITHUB_TOKEN"}, {"glpat-", "GITLAB_TOKEN"},
	{"xox", "SLACK_TOKEN"}, {"AKIA", "AWS_ACCESS_KEY_ID"}, {"AIza", "GOOGLE_API_KEY"}, {"SG.", "SENDGRID_API_KEY"}, {"eyJ", "API_TOKEN"},
}

func (l look) isHinted(lower string) bool {
	for hint := range strings.FieldsSeq(l.hints) {
		if strings.Contains(lower, hint) {
			return true
		}
	}
	return false
}

func mayHaveLook(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(looks, func(l look) bool { return l.isHinted(lower) })
}

// byLook returns where the first secret in a text is, and a name for it. The name is empty if there is none.
func byLook(text string) (start, end int, name string) {
	lower := strings.ToLower(text)
	for _, l := range looks {
		if !l.isHinted(lower) {
			continue
		}
		for _, match := range l.pattern.FindAllStringSubmatchIndex(text, -1) {
			secret := text[match[2]:match[3]]
			if isPlaceholder(secret) || l.accept != nil && !l.accept(secret) || isExample.MatchString(text) && l.name == "PASSWORD" && isGeneric(secret) {
				continue
			}
			for _, issuer := range issuers {
				if l.name == "API_KEY" && strings.HasPrefix(secret, issuer[0]) {
					l.name = issuer[1]
				}
			}
			return match[2], match[3], l.name
		}
	}
	return 0, 0, ""
}

func hasIssuersShape(word string) bool { return redact.Redactor{}.String(word) != word }

var (
	placeholder = regexp.MustCompile(`(?i)^\W*$|\x00|^[<\[{].*[>\]}]$|\$\{|\{\w*\}|%[(sv]|^\$[A-Z_]+$|x{4}|\*{3}|\.\.\.|^(your|insert|enter|put|replace)[-_ ]|[-_ ]here$|` +
		`^(change|replace)[-_ ]?(me|this|it)$|placeholder|redacted|^(todo|tbd|fixme|none|null|undefined|unset|n/a|example|dummy)$|[-_]your[-_]`)
	isExample  = regexp.MustCompile(`(?i)\s|//(user(name)?|foo):|@(host(name)?|example\.\w+|proxy)\b`)
	generic    = regexp.MustCompile(`(?i)^(pass(w(or)?d)?|pwd?|secret|bar)$`)
	portNumber = regexp.MustCompile(`^\d+$`)
)

func isPlaceholder(value string) bool { return placeholder.MatchString(value) }
func isGeneric(value string) bool     { return generic.MatchString(value) }
func isNoExample(value string) bool {
	return !strings.HasPrefix(value, "$") && (len(value) > 5 || !portNumber.MatchString(value))
}

func mixesDigits(value string) bool {
	return strings.ContainsFunc(value, unicode.IsLetter) && (strings.ContainsFunc(value, unicode.IsDigit) || len(value) >= 20)
}

// isRandom reports whether a word has the many changes between digits and letters that a drawn one has.
func isRandom(word string) bool {
	changes, last := 0, false
	for _, c := range word {
		if isDigit := unicode.IsDigit(c); isDigit != last {
			changes, last = changes+1, isDigit
		}
	}
	return len(word) >= 16 && changes >= 4 && !strings.ContainsAny(word, " :.\\")
}
