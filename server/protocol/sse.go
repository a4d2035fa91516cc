package protocol

import (
	"encoding/json"
	"net/http"
	"sync"
	"time"
)

const (
	heartbeat = 15 * time.Second // as for the WebSocket's pings
	// A client that takes nothing for writeTimeout is dropped.
	writeTimeout = 2 * time.Minute
)

// eventStream is a response of server-sent events. It must be closed before its handler returns.
type eventStream struct {
	mu     sync.Mutex
	w      http.ResponseWriter
	timer  *time.Timer
	closed bool
}

func openStream(w http.ResponseWriter) *eventStream {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // or nginx holds it back
	s := &eventStream{w: w}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.timer = time.AfterFunc(heartbeat, func() { s.write(":\n\n") })
	return s
}

func (s *eventStream) send(event any) {
	raw, _ := json.Marshal(event) // the events are this package's own structs
	s.write("data: " + string(raw) + "\n\n")
}

// write leaves a failure to the request's context, which it ends.
func (s *eventStream) write(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	_, _ = s.w.Write([]byte(text))
	_ = control.Flush()
	_ = control.SetWriteDeadline(time.Time{})
	s.timer.Reset(heartbeat)
}

func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.timer.Stop()
}
