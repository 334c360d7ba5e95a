package twins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var (
	secretWord = regexp.MustCompile(`(?i)(token|secret|passw(or)?d|nonce|salt|api_?key|secret_?key|session_?(id|key)|(reset|verification|auth|invite)_?code|csrf)$|(^|_)(otp|pin)$|(OTP|Otp)$`)
	draws      = text.Words(`random.choice random.choices random.randint random.randrange random.getrandbits random.sample random.random random.shuffle`)
)

const drawnLabel = "secrets are drawn from the system's generator"

func drawSecret(s source, call syntax.Call) *sweep.Finding {
	isGo := strings.HasPrefix(call.Name, "math/rand") && !strings.HasPrefix(call.Method, "New") && call.Method != "Seed"
	if !draws[call.Name] && call.Name != "Math.random" && !isGo {
		return nil
	} else if target, function := purpose(call.Node); !secretWord.MatchString(target) && !secretWord.MatchString(function) {
		return nil
	}
	f := sweep.Change(call.Node, drawnLabel)
	switch {
	case isGo:
		return sweep.Leave(call.Node, "math/rand can be predicted, and crypto/rand has no function of the same form; use its Text, Read or Int")
	case s.Language == syntax.JavaScript && sweep.RunsInBrowser(s.File):
		f.Edits = append(f.Edits, rewrite.Replace(call.Node, "(crypto.getRandomValues(new Uint32Array(1))[0] / 2 ** 32)"))
	case s.Language == syntax.JavaScript:
		randomInt := f.Named(s.File, "crypto", "randomInt")
		f.Edits = append(f.Edits, rewrite.Replace(call.Node, "("+randomInt+"(2 ** 48 - 1) / 2 ** 48)"))
	case slices.ContainsFunc(s.Calls, func(other syntax.Call) bool { return other.Name == "random.seed" }):
		return sweep.Leave(call.Node, "the generator is seeded, so something may rely on its sequence; if this is a secret, use the secrets module")
	case slices.ContainsFunc(s.project.Sources, func(name string) bool { return strings.HasSuffix("/"+name, "/secrets.py") }): // it hides the module
		s.redirect(f, call, "random", "SystemRandom()."+call.Method)
	case call.Method == "choice":
		s.redirect(f, call, "secrets", "choice")
	default:
		s.redirect(f, call, "secrets", "SystemRandom()."+call.Method)
	}
	return f
}
