package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/server/servertest"
)

func TestOnlyAStalledBodyTimesOut(t *testing.T) {
	for _, c := range []struct {
		gap    time.Duration
		status int
	}{{59 * time.Second, http.StatusOK}, {61 * time.Second, http.StatusRequestTimeout}} {
		synctest.Test(t, func(t *testing.T) {
			dial := servertest.ServeInMemory(t, withBodyTimeout(time.Minute, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if _, err := io.Copy(io.Discard, r.Body); err != nil {
					route.WriteProblem(w, r, err)
				}
			})))
			conn := dial()
			sent := make(chan struct{})
			go func() {
				defer close(sent)
				trickle(conn, 100, c.gap)
			}()
			answer, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				t.Fatal(err)
			}
			conn.Close()
			answer.Body.Close()
			<-sent
			if answer.StatusCode != c.status {
				t.Errorf("a byte every %s got %s, want %d", c.gap, answer.Status, c.status)
			}
		})
	}
}

func trickle(conn net.Conn, bytes int, gap time.Duration) {
	_, err := fmt.Fprintf(conn, "PUT / HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", bytes)
	for ; err == nil && bytes > 0; bytes-- {
		time.Sleep(gap)
		_, err = conn.Write([]byte{'x'})
	}
}
