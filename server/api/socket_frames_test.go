package api

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/werkbank/werkbank/session"
)

func TestAPanicInEncodeClosesOnlyItsSocket(t *testing.T) {
	conn, ended := openWith(t, "", nil, func(*session.Conversation) SocketOptions {
		return SocketOptions{Encode: func([]session.Frame) ([][]byte, error) { panic("a log that no view expects") }}
	})
	if _, message, err := conn.Read(t.Context()); err == nil {
		t.Errorf("got %s", message)
	}
	<-ended
}

func TestCatchingUpDoesNotGather(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const stored = 600 // more than a page of the log
		conn, _ := openWith(t, "after=1", nil, func(c *session.Conversation) SocketOptions {
			for n := range stored {
				if err := c.Pin(n%2 == 0); err != nil {
					t.Error(err)
				}
			}
			return SocketOptions{Gather: time.Second}
		})
		start := time.Now()
		for range stored {
			if _, _, err := conn.Read(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if waited := time.Since(start); waited > 0 {
			t.Errorf("it waited for %v", waited)
		}
	})
}
