package origin

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"forge/internal/task"
)

// repository is a repo_url that the policy allows.
type repository struct{ url, ref string }

var (
	// plainRef cannot be read by git as an option, a refspec or a pattern.
	plainRef  = regexp.MustCompile(`^[\pL\pN_][\pL\pN_./+@#=-]*$`)
	plainPath = regexp.MustCompile(`^(/[\pL\pN_.~+@ -]+)+$`)
)

// repository reads a repo_url. Its errors never repeat the URL, which may hold a token.
func (p Policy) repository(given string) (repository, error) {
	const longestURL = 2000
	invalid := func(fault string) (repository, error) {
		return repository{}, task.Errorf(task.InvalidRequest, "repo_url %s; write it as https://HOST/OWNER/NAME, perhaps with #REF at its end", fault)
	}
	address, err := url.Parse(strings.TrimSpace(given))
	if len(given) > longestURL {
		return invalid("is longer than 2000 characters")
	} else if err != nil || address.Scheme != "https" || address.Hostname() == "" {
		return invalid("is not an https URL")
	}
	host, path := hostOf(address.Host), strings.TrimRight(address.Path, "/")
	switch {
	case address.User != nil:
		return invalid("holds a user name or a password, and only public repositories are cloned")
	case !slices.ContainsFunc(p.RepoHosts, func(allowed string) bool { return hostOf(allowed) == host }):
		return repository{}, task.Errorf(task.Forbidden, "the host %.100q of repo_url is not in FORGE_REPO_HOSTS (%s)", host, cmp.Or(strings.Join(p.RepoHosts, ", "), "empty"))
	case address.RawQuery != "":
		return invalid("has a query")
	case !plainPath.MatchString(path) || strings.Contains(path+"/", "/../"):
		return invalid("names no repository")
	case address.Fragment != "" && (!plainRef.MatchString(address.Fragment) || strings.Contains(address.Fragment, "..")):
		return invalid("has no branch, tag or commit after its #")
	}
	return repository{url: (&url.URL{Scheme: "https", Host: host, Path: path}).String(), ref: cmp.Or(address.Fragment, "HEAD")}, nil
}

// hostOf spells a host one way: in lower case, without the port of https.
func hostOf(host string) string {
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(host)), ":443")
}
