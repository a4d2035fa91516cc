package auth

import (
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"
)

// Proxies are the networks whose X-Forwarded-For and X-Forwarded-Proto are believed.
type Proxies struct{ networks []netip.Prefix }

// UnmarshalText reads addresses and networks with commas between them, or "none".
func (p *Proxies) UnmarshalText(text []byte) error {
	p.networks = nil
	for item := range strings.FieldsSeq(strings.ReplaceAll(string(text), ",", " ")) {
		network, err := netip.ParsePrefix(item)
		if address, notOne := netip.ParseAddr(item); notOne == nil {
			network, err = address.Prefix(address.BitLen())
		}
		if err == nil {
			p.networks = append(p.networks, network)
		} else if item != "none" {
			return fmt.Errorf("%.60q is no address or network; give some such as 10.0.0.5,172.16.0.0/12, or none", item)
		}
	}
	return nil
}

func (p Proxies) has(address netip.Addr) bool {
	return slices.ContainsFunc(p.networks, func(network netip.Prefix) bool { return network.Contains(address) })
}

func peer(r *http.Request) netip.Addr {
	from, _ := netip.ParseAddrPort(r.RemoteAddr) // the zero Addr is in no network
	return from.Addr().Unmap()
}

// Client is the last address on the request's way that is not a proxy's. What stands before it, the client may have made up.
func (p Proxies) Client(r *http.Request) netip.Addr {
	client := peer(r)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		hop = strings.TrimSpace(hop)
		address, err := netip.ParseAddr(hop)
		if withPort, notOne := netip.ParseAddrPort(hop); notOne == nil {
			address, err = withPort.Addr(), nil
		}
		if err != nil || !p.has(client) {
			break
		}
		client = address.Unmap().WithZone("")
	}
	return client
}

func (p Proxies) saysHTTPS(r *http.Request) bool {
	return p.has(peer(r)) && strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https")
}
