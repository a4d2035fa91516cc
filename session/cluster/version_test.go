package cluster

import (
	"bufio"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAnOldServerIsToldTheVersionThatIsNeeded(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		fmt.Fprint(conn, `INFO {"version":"2.9.10","proto":1,"headers":true,"max_payload":1048576,"jetstream":true}`+"\r\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			if lines.Text() == "PING" {
				fmt.Fprint(conn, "PONG\r\n")
			}
		}
	}()
	_, err = Connect("nats://"+listener.Addr().String(), 1, slog.New(slog.DiscardHandler))
	if got := fmt.Sprint(err); !strings.Contains(got, "version 2.9.10") || !strings.Contains(got, "needs NATS 2.10 or later") {
		t.Errorf("the refusal is %q", got)
	}
	for version, passes := range map[string]bool{"1.14.0": false, "2.2.0": false, "2.10.0": true, "2.11.0-RC.1": true, "3.0.0": true, "": true} {
		if err := checkVersion(version); (err == nil) != passes {
			t.Errorf("%q: %v", version, err)
		}
	}
}

func TestAStreamWithoutFormatIsTakenOverOnlyIfItWasNeverWritten(t *testing.T) {
	for _, written := range []bool{false, true} {
		server, err := natsd.NewServer(&natsd.Options{Host: "127.0.0.1", Port: natsd.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
		must(t, err)
		server.Start()
		t.Cleanup(func() { server.Shutdown(); server.WaitForShutdown() })
		server.ReadyForConnections(time.Minute)
		conn, err := nats.Connect(server.ClientURL())
		must(t, err)
		t.Cleanup(conn.Close)
		js, err := jetstream.New(conn)
		must(t, err)
		_, err = js.CreateStream(t.Context(), jetstream.StreamConfig{Name: "WERKBANK_LOG", Subjects: []string{"werkbank.log.>"}})
		must(t, err)
		if written {
			_, err = js.Publish(t.Context(), "werkbank.log.x", []byte("foreign"))
			must(t, err)
		}
		c, err := Connect(server.ClientURL(), 1, slog.New(slog.DiscardHandler))
		if err == nil {
			c.Close()
		}
		if written && !strings.Contains(fmt.Sprint(err), "another program") || !written && err != nil {
			t.Errorf("written is %v: %v", written, err)
		}
	}
}
