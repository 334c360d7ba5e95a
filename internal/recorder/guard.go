package recorder

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// refusal gives the status and the reason for a request that must not be passed on, or else zero.
func (p *proxy) refusal(r *http.Request, to *vendor, secrets []string) (int, string) {
	// A gateway that serves both APIs is meant to get either key.
	hasTwoUpstreams := p.openAI.base.Host != p.anthropic.base.Host
	switch {
	case strings.Contains(strings.Join(r.Header.Values("Via"), ","), p.via):
		return http.StatusLoopDetected, "the " + to.name + " upstream leads back to this proxy; set it to the vendor's address"
	case !isLoopback(r.Host):
		return http.StatusForbidden, "the Host must be localhost or a loopback address"
	case r.Header["Origin"] != nil || r.Header["Sec-Fetch-Site"] != nil: // a browser sends only the second with some GETs
		return http.StatusForbidden, "a web page may not use this proxy"
	case hasTwoUpstreams && to == p.openAI && looksAnthropic(r, secrets):
		return http.StatusBadRequest, "a request with Anthropic's key or route needs the anthropic-version header"
	case hasTwoUpstreams && to == p.anthropic && anyStartsWith(secrets, "sk-proj-", "sk-svcacct-", "sk-admin-"):
		return http.StatusBadRequest, "a request with the anthropic-version header may not carry an OpenAI key"
	}
	return 0, ""
}

func isLoopback(hostAndPort string) bool {
	host := (&url.URL{Host: hostAndPort}).Hostname()
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

func looksAnthropic(r *http.Request, secrets []string) bool {
	return r.Header.Get("X-Api-Key") != "" || strings.HasPrefix(route(r), messagesRoute) || anyStartsWith(secrets, "sk-ant-")
}

func anyStartsWith(secrets []string, prefixes ...string) bool {
	return slices.ContainsFunc(secrets, func(secret string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(secret, prefix) })
	})
}
