// Package recorder is a proxy for the OpenAI and Anthropic APIs. It passes another program's calls through untouched,
// and hands over each completed one in the types of package model.
package recorder

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httputil"

	"forge/internal/model"
	"forge/internal/redact"
)

// Config sets up a proxy. Keep and Warn may be called for several calls at once.
type Config struct {
	// OpenAIURL and AnthropicURL are the upstream base URLs, as the vendors' clients take them. Both are required.
	OpenAIURL, AnthropicURL string
	// Keep is called once for each completed call, and the end of the reply is held back until it returns. The client's
	// leaving does not cancel its context, which ends after 30 seconds. It is required.
	Keep func(context.Context, Exchange) error
	// Warn, if set, is told of a call that was passed on but not recorded, and why. The message never holds a key.
	Warn func(message string)
}

// Exchange is one completed call. A Reply has the same text and calls as its echo in the Messages of a later one.
type Exchange struct {
	// Model is the vendor, "openai" or "anthropic", and the model that the request named.
	Model  model.Ref
	System string
	Tools  []model.Tool
	// Messages is the request's whole history, without the leading system text.
	Messages []model.Message
	Reply    model.Reply
	// Usage has the tokens that the upstream reported, and no price.
	Usage model.Usage
	// Secrets are the credentials in the request's headers and query. They are to be masked, and never stored.
	Secrets []string
}

type proxy struct {
	Config
	openAI, anthropic *vendor
	formats           map[string]format
	transport         http.RoundTripper
	// via marks the requests that this proxy sends, so that it knows one that comes back.
	via string
}

// New returns the proxy, which is meant to be served on a loopback address.
func New(config Config) (http.Handler, error) {
	openAI, err := newVendor(openAIName, config.OpenAIURL)
	if err != nil {
		return nil, err
	}
	anthropic, err := newVendor(anthropicName, config.AnthropicURL)
	if err != nil {
		return nil, err
	}
	if config.Keep == nil {
		return nil, errors.New("the recorder needs a Keep function")
	}
	if config.Warn == nil {
		config.Warn = func(string) {}
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.DisableCompression = true // or it would unpack replies, and change their headers
	return &proxy{
		Config: config, openAI: openAI, anthropic: anthropic, formats: newFormats(), transport: transport,
		via: "1.1 forge-" + rand.Text(),
	}, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	to, secrets := p.vendorOf(r), secretsOf(r)
	if status, reason := p.refusal(r, to, secrets); status != 0 {
		w.Header().Set("X-Should-Retry", "false")
		to.writeError(w, status, reason)
		return
	}
	var c *call
	if f, ok := p.formats[route(r)]; ok {
		c = &call{config: p.Config, format: f, vendor: to.name, route: route(r), secrets: secrets}
		if !c.begin(r) {
			c = nil
		}
	}
	(&httputil.ReverseProxy{
		Transport:     p.transport,
		FlushInterval: -1,
		ErrorLog:      log.New(io.Discard, "", 0), // the call warns of a reply that breaks off
		Rewrite: func(pr *httputil.ProxyRequest) {
			pr.Out.URL, pr.Out.Host = to.target(r), ""
			pr.Out.Header.Add("Via", p.via)
			if c != nil {
				pr.Out.Header.Set("Accept-Encoding", "identity")
			}
		},
		ModifyResponse: func(response *http.Response) error {
			// These keep the server from making up the two headers where the upstream sent none.
			w.Header()["Content-Type"], w.Header()["Date"] = nil, nil
			if c != nil {
				c.watch(r.Context(), response)
			}
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			reason := fmt.Sprintf("the %s upstream cannot be reached: %v", to.name, err)
			if c != nil {
				c.warn(cmp.Or(leaving(r.Context()), errors.New(reason)))
			}
			to.writeError(w, http.StatusBadGateway, redact.New(secrets...).String(reason))
		},
	}).ServeHTTP(w, r)
}
