package twins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/sweep"
)

var (
	fastHash   = regexp.MustCompile(`^(hashlib\.(md5|sha\d[\d_]*|blake2[bs]|new)|crypto\.(createHash|hash)|crypto/(md5|sha\d+)\.(Sum|New)\d*|md5|sha1)(\(\)\.(update|Write))*$`)
	brokenHash = regexp.MustCompile(`(?i)\b(md5|sha-?1)\b`)
	password   = regexp.MustCompile(`(?i)passw(or)?d(_?(bytes|text|str|plain))?["']?$|^(pwd|pw)$`)
	slowHash   = regexp.MustCompile(`bcrypt|scrypt|argon2|pbkdf2|pwned|cwd|Getwd`)
)

// hashWeakly changes nothing, since another hash would not match the digests that are stored.
func hashWeakly(s source, call syntax.Call) *sweep.Finding {
	if !fastHash.MatchString(call.Name) {
		return nil
	}
	_, function := purpose(call.Node)
	function = strings.ToLower(function)
	isPassword := len(call.Arguments()) > 0 && strings.Contains(function, "hash") && strings.Contains(function, "passw") ||
		slices.ContainsFunc(call.Arguments(), func(argument *syntax.Node) bool {
			return origins.Any(s.File, argument, func(n *syntax.Node) bool { return len(n.Text) < 40 && password.MatchString(n.Text) })
		})
	switch {
	case isPassword && !slowHash.MatchString(call.Within(syntax.Function).Source()):
		return sweep.Leave(call.Node, "a password goes through a fast hash, and stored ones would not match another; use Argon2 or scrypt, and hash each again at login")
	case s.isNamed && !strings.Contains(call.Name, "()") && brokenHash.MatchString(call.Name+" "+syntax.Unquoted(call.Argument(0, ""))):
		return sweep.Leave(call.Node, "another hash gives other digests; use SHA-256 once nothing stored or sent depends on these")
	}
	return nil
}
