package rules

import (
	"regexp"
	"strings"

	"forge/internal/syntax"
)

var unsafeDeserialisation = Rule{
	ID:      "unsafe-deserialisation",
	Message: "loading this format can run code; use JSON or yaml.safe_load",
	find: calls(func(call syntax.Call) bool {
		if oneOf(call.Name, "yaml.load", "yaml.load_all") {
			loader := call.Argument(1, "Loader").Source()
			return !strings.HasSuffix(loader, "SafeLoader") && !strings.HasSuffix(loader, "BaseLoader")
		}
		return oneOf(call.Name, "pickle.load", "pickle.loads", "marshal.load", "marshal.loads", "dill.load", "dill.loads",
			"jsonpickle.decode", "yaml.unsafe_load", "yaml.unsafe_load_all")
	}),
}

var httpCall = regexp.MustCompile(`^(requests|httpx)\.|\.(get|post|put|patch|delete|head|request)$`)

var tlsUnchecked = Rule{
	ID:      "tls-unchecked",
	Message: "the server's certificate is not checked; give the path of its CA bundle instead",
	find: calls(func(call syntax.Call) bool {
		return call.Name == "ssl._create_unverified_context" || call.Argument(-1, "verify").Is("false") && httpCall.MatchString(call.Name)
	}),
}

var (
	fastHash = regexp.MustCompile(`^hashlib\.(md5|sha1|sha224|sha256|sha384|sha512|sha3_\d+|new)$`)
	password = regexp.MustCompile(`(?i)passw(or)?d`)
)

var weakPasswordHash = Rule{
	ID:      "weak-password-hash",
	Message: "a password goes through a fast hash; use hashlib.scrypt or Argon2",
	find: calls(func(call syntax.Call) bool {
		return fastHash.MatchString(call.Name) && password.MatchString(call.Child("arguments").Source())
	}),
}
