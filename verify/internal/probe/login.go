package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
)

var (
	registerPath = regexp.MustCompile(`(?i)/(register|sign[-_]?up)/?$`)
	loginPath    = regexp.MustCompile(`(?i)/(log|sign)[-_]?in/?$`)
	logoutPath   = regexp.MustCompile(`(?i)/(log|sign)[-_]?out/?$`)
)

// logIn makes an account, if the document has routes for that, so that later calls get past a 401 to the real handlers.
func (t *tour) logIn(ctx context.Context, paths []string) {
	find := func(pattern *regexp.Regexp) int {
		return slices.IndexFunc(paths, func(path string) bool {
			post := t.doc.Paths[path].Post
			return pattern.MatchString(path) && post != nil && t.doc.body(post) != nil
		})
	}
	register, login := find(registerPath), find(loginPath)
	if register < 0 || login < 0 {
		return
	}
	account := t.body(ctx, t.doc.body(t.doc.Paths[paths[register]].Post), row{"password": "Correct-horse-9"})
	if _, made := t.call(ctx, Route{http.MethodPost, paths[register]}, t.doc.prefix()+paths[register], encode(account)); !made {
		return
	}
	credentials := t.body(ctx, t.doc.body(t.doc.Paths[paths[login]].Post), maps.Clone(account))
	reply, _ := t.call(ctx, Route{http.MethodPost, paths[login]}, t.doc.prefix()+paths[login], encode(credentials))
	var granted struct {
		Snake       string `json:"access_token"`
		AccessToken string
		Token       string
	}
	_ = json.Unmarshal(reply, &granted) // with no token, the tour goes on as a stranger
	if token := cmp.Or(granted.Snake, granted.AccessToken, granted.Token); isToken.MatchString(token) {
		t.token = token
	}
}

// isToken matches what can stand in a header.
var isToken = regexp.MustCompile(`^[!-~]+$`)
