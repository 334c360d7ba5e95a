// Package webfetch gets the text of a public web page, and of no other.
package webfetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"forge/internal/text"
)

const (
	maxBytes = 2 << 20
	timeout  = 30 * time.Second
)

// Fetcher reaches the network through its two functions alone. It uses no proxy, which would resolve names by itself.
type Fetcher struct {
	Resolve func(ctx context.Context, network, host string) ([]netip.Addr, error)
	Dial    func(ctx context.Context, network, address string) (net.Conn, error)
}

// System returns one on the machine's own network.
func System() Fetcher {
	return Fetcher{Resolve: net.DefaultResolver.LookupNetIP, Dial: (&net.Dialer{Timeout: timeout / 3}).DialContext}
}

var textual = regexp.MustCompile(`^text/|[/+](json|xml|javascript|yaml|toml)$`)

// Text returns that of the first 2 MiB of a page.
func (f Fetcher) Text(ctx context.Context, address string) (string, error) {
	if parsed, err := url.Parse(address); err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" {
		return "", errors.New("the url must start with http:// or https://")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("User-Agent", "forge-agent")
	client := http.Client{Timeout: timeout, Transport: &http.Transport{DialContext: f.dial, DisableKeepAlives: true}}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	contentType := response.Header.Get("Content-Type")
	kind, _, _ := mime.ParseMediaType(contentType) // a malformed one is no text
	if response.StatusCode >= http.StatusMultipleChoices {
		return "", fmt.Errorf("the server answered %s", response.Status)
	} else if !textual.MatchString(kind) {
		return "", fmt.Errorf("the page is of the type %q, which is no text", kind)
	}
	body, err := charset.NewReader(io.LimitReader(response.Body, maxBytes), contentType)
	switch {
	case errors.Is(err, io.EOF):
		return "", nil
	case err != nil:
		return "", err
	case !strings.Contains(kind, "html"):
		data, err := io.ReadAll(body)
		return string(data), err
	}
	page, err := html.Parse(body)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	write(&out, page)
	return strings.TrimSpace(blankLines.ReplaceAllString(out.String(), "\n\n")), nil
}

var (
	unseen     = text.Words("script style noscript template svg")
	blocks     = text.Words("title p div section article h1 h2 h3 h4 h5 h6 li tr br pre dt dd blockquote")
	blankLines = regexp.MustCompile(`\n\s*\n`)
)

func write(out *strings.Builder, node *html.Node) {
	if node.Type == html.TextNode {
		out.WriteString(node.Data)
		return
	} else if node.Type == html.CommentNode || unseen[node.Data] {
		return
	}
	for child := range node.ChildNodes() {
		write(out, child)
	}
	for _, attribute := range node.Attr {
		if node.Data == "a" && attribute.Key == "href" && !strings.HasPrefix(attribute.Val, "#") {
			out.WriteString(" (" + attribute.Val + ")")
		}
	}
	if blocks[node.Data] {
		out.WriteString("\n")
	} else if node.Data == "td" || node.Data == "th" {
		out.WriteString("\t")
	}
}
