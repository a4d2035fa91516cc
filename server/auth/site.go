package auth

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/werkbank/werkbank/server/route"
)

// Site is the address that people use, behind a proxy. The zero Site means that there is none.
type Site struct {
	origin string // as a browser would send it
	name   string
	base   string
}

// The prefix goes into route patterns, cookies and pages, so it is kept to what needs no escaping in any of them.
var plainPrefix = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// UnmarshalText reads a URL such as https://example.com/chat.
func (s *Site) UnmarshalText(text []byte) error {
	address, err := url.Parse(string(text))
	if err != nil || defaultPorts[address.Scheme] == "" || address.Hostname() == "" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return errors.New("give a scheme, a host and perhaps a path, such as https://example.com/chat")
	}
	base := strings.TrimRight(address.Path, "/")
	if !plainPrefix.MatchString(base) {
		return errors.New("the path may hold only letters, digits and - . _ ~ between single slashes, such as /chat")
	}
	name, err := idna.ToASCII(strings.ToLower(address.Hostname()))
	if err != nil {
		return fmt.Errorf("the host is not a valid name: %w", err)
	}
	host := name
	if strings.Contains(name, ":") {
		host = "[" + name + "]"
	}
	if port := address.Port(); port != "" && port != defaultPorts[address.Scheme] {
		host += ":" + port
	}
	origin := address.Scheme + "://" + host
	if err := http.NewCrossOriginProtection().AddTrustedOrigin(origin); err != nil {
		return err
	}
	*s = Site{origin, name, base}
	return nil
}

// Origin is the scheme and host, or "" for the zero Site.
func (s Site) Origin() string { return s.origin }

// Base is the prefix to serve under: "" or a path such as "/chat".
func (s Site) Base() string { return s.base }

// Guard refuses requests that another site has made a browser send: those under a name
// that is not ours (DNS rebinding), and cross-origin ones that change things or open a socket.
func (s Site) Guard(next http.Handler) http.Handler {
	origins := http.NewCrossOriginProtection()
	if s.origin != "" {
		_ = origins.AddTrustedOrigin(s.origin) // UnmarshalText has tried it
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !s.answersTo(r.Host):
			route.Refuse(w, http.StatusForbidden, fmt.Sprintf("This server does not answer to the host %.100q. "+
				"If that is its address, start it with --public-url set to the address that people use.", r.Host))
		case origins.Check(socketAsUnsafe(r)) != nil:
			route.Refuse(w, http.StatusForbidden, "This request has the Origin of another site. "+
				"If that site is this server behind a proxy, start it with --public-url set to the address that people use.")
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// answersTo passes the names that no stranger's DNS can point here.
func (s Site) answersTo(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	if _, err := netip.ParseAddr(name); err == nil {
		return true
	}
	name = strings.TrimSuffix(name, ".")
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || (name != "" && name == strings.TrimSuffix(s.name, "."))
}

// socketAsUnsafe presents a WebSocket handshake as a POST: CrossOriginProtection lets every GET pass, but this one carries commands.
func socketAsUnsafe(r *http.Request) *http.Request {
	if r.Header.Get("Upgrade") == "" {
		return r
	}
	post := *r
	post.Method = http.MethodPost
	return &post
}
