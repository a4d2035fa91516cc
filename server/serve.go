package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"strings"

	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/people"
)

const shortToken = 16

// serve runs the server until ctx ends.
func serve(ctx context.Context, addr string, settings config.Serve, named config.Named) error {
	in, err := openInstance(ctx, settings, named)
	if err != nil {
		return err
	}
	token := settings.Token
	if token == "" {
		if token, err = auth.KeptToken(in.store.ServerFiles(), in.store.Refresh); err != nil {
			return errors.Join(err, in.close())
		}
	} else if len(token) < shortToken {
		slog.Warn("the owner's token is short enough to guess; use 16 random characters or more")
	}
	if err := in.people.SetOwnerToken(token); err != nil {
		return errors.Join(err, in.close())
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return errors.Join(fmt.Errorf("cannot listen on %s; choose another address with --addr: %w", addr, err), in.close())
	}
	address := filepath.Join(settings.Data, addressFile)
	own := "http://" + reachable(listener.Addr().String()) + settings.PublicURL.Base()
	if err := os.WriteFile(address, []byte(own+"\n"), 0o600); err != nil {
		slog.Warn("commands will not find this server by its data folder", "error", err)
	}
	defer os.Remove(address)

	in.people.Record(people.Entry{Action: "server.start", Detail: version()}) // flags and files may have changed
	in.store.Resume()
	announce(addr, listener.Addr().(*net.TCPAddr).AddrPort(), in, token)
	return in.serveUntil(ctx, listener, token)
}

// announce prints the "listening on" line last, because programs wait for it.
func announce(asked string, bound netip.AddrPort, in *instance, token string) {
	settings := in.settings
	fmt.Println("data folder:", settings.Data)
	all := in.models.List()
	for _, m := range all {
		if m.Name == agents.DefaultModel {
			fmt.Printf("model: %s (%s)\n", m.Model, m.Settings.Provider)
		} else {
			fmt.Printf("model %s: %s (%s)\n", m.Name, m.Model, m.Settings.Provider)
		}
	}
	if len(all) == 0 {
		fmt.Println("model: none yet; the page will help you to set one up")
	}
	fmt.Println("LibreOffice:", cmp.Or(in.programs.LibreOffice, "none, so .doc, .xls, .ppt, .rtf and OpenDocument files are not read"))
	if in.programs.Tesseract == "" {
		fmt.Println("tesseract: none, so only a model that sees pictures reads scans")
	} else {
		fmt.Printf("tesseract: %s (%s)\n", in.programs.Tesseract, strings.Join(in.programs.Languages, ", "))
	}
	listening := netip.AddrPortFrom(bound.Addr().Unmap(), bound.Port()).String()
	if host, _, _ := net.SplitHostPort(asked); host == "0.0.0.0" { // Go binds that as [::]
		listening = fmt.Sprint(host, ":", bound.Port())
	}
	if settings.Token == "" { // a token that the user gave stays out of logs
		origin := cmp.Or(settings.PublicURL.Origin(), "http://"+reachable(listening))
		fmt.Printf("sign in at %s%s/?token=%s\n", origin, settings.PublicURL.Base(), token)
	}
	fmt.Println("listening on http://" + listening)
}

// reachable turns an address that stands for all interfaces into one that can be dialled.
func reachable(addr string) string {
	host, port, err := net.SplitHostPort(addr)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return addr
}
