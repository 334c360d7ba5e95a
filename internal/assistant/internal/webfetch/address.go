package webfetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
)

// globalIPv6 is all that IANA gives out. Outside it lie the loopback, local and multicast ranges, and those that embed an IPv4 address.
var globalIPv6 = netip.MustParsePrefix("2000::/3")

// reserved has what IANA's special-purpose registries mark as not globally reachable, beyond what netip knows of, and
// 6to4 and Teredo, which embed an IPv4 address.
var reserved = prefixes("0.0.0.0/8", "100.64.0.0/10", "192.0.0.0/24", "192.0.2.0/24", "192.88.99.0/24", "198.18.0.0/15", "198.51.100.0/24",
	"203.0.113.0/24", "240.0.0.0/4", "2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20")

func prefixes(texts ...string) (parsed []netip.Prefix) {
	for _, text := range texts {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

func isPublic(address netip.Addr) bool {
	address = address.Unmap()
	return address.IsGlobalUnicast() && !address.IsPrivate() && (address.Is4() || globalIPv6.Contains(address)) &&
		!slices.ContainsFunc(reserved, func(prefix netip.Prefix) bool { return prefix.Contains(address) })
}

// dial connects to the very addresses that it has checked, so a name cannot resolve to another in between.
func (f Fetcher) dial(ctx context.Context, network, target string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(target)
	if err != nil {
		return nil, err
	}
	literal, err := netip.ParseAddr(host)
	addresses := []netip.Addr{literal}
	if err != nil {
		if addresses, err = f.Resolve(ctx, "ip", host); err != nil {
			return nil, err
		}
	}
	if slices.ContainsFunc(addresses, func(address netip.Addr) bool { return !isPublic(address) }) {
		return nil, fmt.Errorf("%s is a private address, which is never fetched", host)
	}
	err = fmt.Errorf("%s cannot be reached", host)
	for _, address := range addresses {
		conn, dialErr := f.Dial(ctx, network, net.JoinHostPort(address.Unmap().String(), port))
		if dialErr == nil {
			return conn, nil
		}
		err = errors.Join(err, dialErr)
	}
	return nil, err
}
