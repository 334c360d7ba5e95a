package twins

import (
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

// switches gives, for each setting, the word that turns the check of certificates off, and the one that turns it on.
var switches = map[string][2]string{
	"verify": {"False", "True"}, "verify_ssl": {"False", "True"}, "verify_certs": {"False", "True"}, "ssl": {"False", "True"},
	"check_hostname": {"False", "True"}, "verify_mode": {"CERT_NONE", "CERT_REQUIRED"}, "cert_reqs": {"CERT_NONE", "CERT_REQUIRED"},
	"_create_default_https_context": {"_create_unverified_context", "create_default_context"},
	"rejectUnauthorized":            {"false", "true"}, "strictSSL": {"false", "true"}, "NODE_TLS_REJECT_UNAUTHORIZED": {"0", "1"},
	"InsecureSkipVerify": {"true", "false"},
}

var (
	httpClient = regexp.MustCompile(`(requests|httpx|aiohttp|boto3|minio|hvac)\.|\.(get|post|put|patch|delete|head|options|request)$|(?i:session)$`)
	userChoice = regexp.MustCompile(`(?i)secure|verif|ssl|tls|cert|context|hostname`)
)

const checkedLabel = "certificates are checked, so a server with its own CA needs that CA trusted"

func checkCertificates(s source) (found []*sweep.Finding) {
	for _, n := range slices.Concat(s.All(syntax.Pair), s.All(syntax.Assignment)) {
		value := n.At(-1).Bare()
		words, isKnown := switches[origins.LastWord(n.At(0))]
		switch {
		case !isKnown, origins.LastWord(value) != words[0], value.Class() == syntax.Invocation, !s.isAboutCertificates(n), isChosen(n):
		case value.Class() == syntax.Name:
			found = append(found, sweep.Leave(n, "certificates are not checked; use %s", words[1]))
		default:
			found = append(found, sweep.Change(n, checkedLabel, rewrite.Replace(value, strings.Replace(value.Text, words[0], words[1], 1))))
		}
	}
	for _, call := range s.Calls {
		if call.Name != "ssl._create_unverified_context" || isChosen(call.Node) {
			continue
		}
		f := sweep.Leave(call.Node, "certificates are not checked; use ssl.create_default_context")
		if len(call.Arguments()) == 0 {
			f = sweep.Change(call.Node, checkedLabel)
			s.redirect(f, call, "ssl", "create_default_context")
		}
		found = append(found, f)
	}
	return found
}

// isChosen reports whether a setting is under a condition that makes it the user's own choice.
func isChosen(n *syntax.Node) bool {
	return userChoice.MatchString(n.Within(syntax.Branch).Child("condition").Source())
}

func (s source) isAboutCertificates(setting *syntax.Node) bool {
	switch origins.LastWord(setting.At(0)) {
	case "InsecureSkipVerify": // with a callback, the program checks them itself
		block := setting.Within(syntax.Block).Source()
		return !strings.Contains(block, "VerifyPeerCertificate") && !strings.Contains(block, "VerifyConnection")
	case "verify", "ssl":
		if setting.Is("keyword_argument") {
			return setting.Parent.Parent.Class() == syntax.Invocation && httpClient.MatchString(s.Call(setting.Parent.Parent).Name)
		}
		return httpClient.MatchString(s.Resolve(setting.At(0).At(0)))
	}
	return true
}
