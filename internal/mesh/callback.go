package mesh

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	callbackTimeout = 3 * time.Second
	maxURLBytes     = 2000
)

// Refusal is an answer that another try would get too.
type Refusal struct{ why string }

func (r *Refusal) Error() string { return r.why }

func outcomeOf(status int, err error) error {
	switch {
	case err != nil || status/100 == 2:
		return err
	case status >= 500, slices.Contains([]int{http.StatusRequestTimeout, http.StatusTooEarly, http.StatusTooManyRequests}, status):
		return fmt.Errorf("it answered %d", status)
	}
	return &Refusal{fmt.Sprintf("it answered %d", status)}
}

// CheckCallback says why Forge would not call an address, if it would not.
func (m *Mesh) CheckCallback(text string) error {
	if len(text) > maxURLBytes {
		return fmt.Errorf("it is longer than %d bytes", maxURLBytes)
	}
	address, err := parseURL(text)
	if err != nil {
		return err
	}
	host := address.Hostname()
	withPort := net.JoinHostPort(host, cmp.Or(address.Port(), map[string]string{"http": "80", "https": "443"}[address.Scheme]))
	if !slices.ContainsFunc(m.config.CallbackHosts, func(allowed string) bool {
		return strings.EqualFold(strings.Trim(allowed, "[]"), host) || strings.EqualFold(allowed, withPort)
	}) {
		return fmt.Errorf("its host %.100q is not in FORGE_CALLBACK_HOSTS", address.Host)
	}
	return nil
}

// CallBack posts a signed body. Delivery is the same in every try. Its error is a *Refusal if trying again is of no use.
func (m *Mesh) CallBack(ctx context.Context, address, delivery string, body []byte) error {
	if err := m.CheckCallback(address); err != nil { // the setting may have changed since the task was accepted
		return &Refusal{err.Error()}
	}
	signature := hmac.New(sha256.New, []byte(m.config.CallbackSecret))
	signature.Write(body)
	headers := http.Header{"X-Forge-Delivery": {delivery}, "X-Forge-Signature": {fmt.Sprintf("sha256=%x", signature.Sum(nil))}}
	status, _, err := m.send(ctx, address, body, headers, callbackTimeout)
	return outcomeOf(status, err)
}
