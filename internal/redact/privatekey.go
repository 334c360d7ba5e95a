package redact

import (
	"regexp"
	"strings"
)

var (
	keyHeader = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----`)
	// keyLine is a long run of base64, or a short one that is padded or stands alone, as a key's last line does.
	keyLine = regexp.MustCompile(`(?m)(?:\\n)?([A-Za-z0-9+/]{16,}=*|[A-Za-z0-9+/]+=+)|(?:^|\\n)[ \t]*([A-Za-z0-9+/]+)(?:\r|$|\\[rn])`)
)

// keyBodies returns the text after each private key's header: up to its footer, or else as far as a key can reach.
// Bodies do not overlap, so many headers cost no more than one.
func keyBodies(text string) []span {
	var bodies []span
	headers := keyHeader.FindAllStringIndex(text, -1)
	for i, header := range headers {
		body := span{header[1], min(len(text), header[0]+Margin)}
		if i+1 < len(headers) {
			body.end = min(body.end, headers[i+1][0])
		}
		body.end = max(body.end, body.start)
		if footer := strings.Index(text[body.start:body.end], "-----END "); footer >= 0 {
			body.end = body.start + footer
		}
		bodies = append(bodies, body)
	}
	return bodies
}

// privateKeySpans masks a key line by line, so that it is caught behind log prefixes, in quotes, and when cut short.
func privateKeySpans(text string) []span {
	var found []span
	for _, body := range keyBodies(text) {
		for _, groups := range keyLine.FindAllStringSubmatchIndex(text[body.start:body.end], -1) {
			found = append(found, span{body.start + max(groups[2], groups[4]), body.start + max(groups[3], groups[5])})
		}
	}
	return found
}

// openKey returns the offset of the header of a private key whose body may go on past text, or len(text).
func openKey(text string) int {
	bodies := keyBodies(text)
	if len(bodies) == 0 || bodies[len(bodies)-1].end < len(text) {
		return len(text)
	}
	return strings.LastIndex(text[:bodies[len(bodies)-1].start], "-----BEGIN ")
}
