package rules

import (
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

// checksOff gives, for each setting, the values that turn the check of certificates off.
var checksOff = map[string]text.Set{
	"verify": text.Words("False"), "verify_ssl": text.Words("False"), "verify_certs": text.Words("False"), "ssl": text.Words("False"),
	"verify_mode": text.Words("CERT_NONE"), "cert_reqs": text.Words("CERT_NONE"), "check_hostname": text.Words("False"),
	"_create_default_https_context": text.Words("_create_unverified_context"),
	"rejectUnauthorized":            text.Words("false"), "strictSSL": text.Words("false"), "NODE_TLS_REJECT_UNAUTHORIZED": text.Words("0"),
	"InsecureSkipVerify": text.Words("true"),
}

var httpVerbs = text.Words(`get post put patch delete head options request Get Post PostForm Head Do`)

var tlsUnchecked = Rule{
	ID: "tls-unchecked", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "the server's certificate is not checked",
	Fix:     "Leave the check on, and trust the server's own CA if it has one",
	needs:   []string{"verify=|verify =|verify_|ssl=|ssl =|strictssl|unverified|skipverify|unauthorized|check_hostname|cert_none"},
	find: func(s Source) []*syntax.Node {
		found := either(nodes(syntax.Pair, turnsChecksOff), nodes(syntax.Assignment, turnsChecksOff), calls(func(_ Source, call syntax.Call) bool {
			return call.Name == "ssl._create_unverified_context"
		}))(s)
		// Under a condition, it is the user's own choice.
		return slices.DeleteFunc(found, func(n *syntax.Node) bool {
			branch := n.Within(syntax.Branch)
			return branch != nil && holdsAny(strings.ToLower(branch.Child("condition").Source()), "secure", "verif", "ssl", "tls", "cert", "context")
		})
	},
}

func turnsChecksOff(s Source, n *syntax.Node) bool {
	setting := lastWord(n.At(0))
	if !checksOff[setting][lastWord(n.At(-1))] {
		return false
	}
	switch setting {
	case "InsecureSkipVerify": // with a callback, the program checks certificates itself
		return !holdsAny(n.Within(syntax.Block).Source(), "VerifyPeerCertificate", "VerifyConnection")
	case "verify", "ssl": // common words, which count only for an HTTP client
		owner, method := s.Resolve(n.At(0).At(0)), ""
		if n.Is("keyword_argument") {
			call := s.Call(n.Within(syntax.Invocation))
			owner, method = call.Name, call.Method
		}
		return holdsAny(owner, "requests.", "httpx.", "aiohttp.", "boto3.", "minio.", "hvac.") || httpVerbs[method] || strings.HasSuffix(strings.ToLower(owner), "session")
	}
	return true
}

// lastWord returns the last name or string in an expression such as a.b or a["b"].
func lastWord(n *syntax.Node) string {
	if n = n.Bare(); n.Class() == syntax.Member || n.Class() == syntax.Index {
		n = n.At(-1)
	}
	if n.Class() == syntax.String {
		return syntax.Unquoted(n)
	}
	return n.Source()
}
