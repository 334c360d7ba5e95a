package recorder

import (
	"net/http"
	"slices"
	"strings"
)

// secretEndings are those of the names of headers and query parameters that hold a credential.
var secretEndings = []string{"authorization", "auth", "key", "token", "secret", "password", "credential", "signature", "sig"}

// secretsOf returns the credentials that a request carries, sorted, and without a scheme such as Bearer.
func secretsOf(r *http.Request) []string {
	var secrets []string
	for _, fields := range []map[string][]string{r.Header, r.URL.Query()} {
		for name, values := range fields {
			if !isSecretName(strings.ToLower(name)) {
				continue
			}
			for _, value := range values {
				if _, credential, hasScheme := strings.Cut(value, " "); hasScheme {
					value = credential
				}
				secrets = append(secrets, strings.TrimSpace(value))
			}
		}
	}
	for _, cookie := range r.Cookies() {
		secrets = append(secrets, cookie.Value)
	}
	slices.Sort(secrets)
	return slices.DeleteFunc(slices.Compact(secrets), func(secret string) bool { return secret == "" })
}

func isSecretName(name string) bool {
	return name != "idempotency-key" && slices.ContainsFunc(secretEndings, func(end string) bool { return strings.HasSuffix(name, end) })
}
