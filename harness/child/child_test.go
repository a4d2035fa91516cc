package child

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"go.uber.org/goleak"
)

var kind = Kind{Name: "test", Memory: 64 << 20}

func init() {
	if os.Getenv(variable) != "" {
		fmt.Println("an embedding program's init may print")
	}
	RegisterHandler(kind.Name, handle)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func handle(header []byte, in io.Reader, out io.Writer) (err error) {
	switch string(header) {
	case "copy":
		fmt.Println("a stray print")
		_, err = io.Copy(out, in)
	case "pid":
		_, err = fmt.Fprint(out, os.Getpid())
	case "environment":
		_, err = fmt.Fprint(out, os.Environ())
	case "memory":
		for held := [][]byte{}; len(held) < 1000; {
			held = append(held, bytes.Repeat([]byte{1}, 1<<20))
		}
	case "stack":
		var recurse func(int) int
		recurse = func(n int) int { return recurse(n+1) + 1 }
		recurse(0)
	case "panic":
		panic("a parser's bug")
	case "hang":
		_, _ = fmt.Fprintf(out, "%-*d", pieceSize+1, os.Getpid())
		<-time.After(time.Hour)
	default:
		err = errors.New("unknown request")
	}
	return err
}

func newPool(t testing.TB, total int64) *Pool {
	pool := NewPool(total)
	t.Cleanup(pool.Close)
	return pool
}

func ask(t testing.TB, pool *Pool, header string) (string, error) {
	var out strings.Builder
	err := pool.Do(t.Context(), kind, Request{Header: []byte(header), Out: &out})
	return out.String(), err
}

func start(t *testing.T, pool *Pool, kind Kind) *Child {
	t.Helper()
	c, err := pool.Start(t.Context(), kind, func() { t.Fatal("it had to queue") })
	if err != nil {
		t.Fatal(err)
	}
	return c
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestStreamsLargerThanTheCap(t *testing.T) {
	data := bytes.Repeat([]byte("0123456789\x00"), 7<<20)
	rest := data
	err := newPool(t, 0).Do(t.Context(), kind, Request{Header: []byte("copy"), In: bytes.NewReader(data), Out: writerFunc(func(p []byte) { rest = bytes.TrimPrefix(rest, p) })})
	if err != nil || len(rest) > 0 {
		t.Errorf("%d bytes did not come back: %v", len(rest), err)
	}
}

func TestAChildIsReusedAfterItsHandlerFails(t *testing.T) {
	pool := newPool(t, 0)
	first, _ := ask(t, pool, "pid")
	if _, err := ask(t, pool, "other"); !errors.Is(err, HandlerError("unknown request")) {
		t.Errorf("got %v", err)
	}
	if second, err := ask(t, pool, "pid"); err != nil || first != second {
		t.Errorf("%s, then %s: %v", first, second, err)
	}
}

func TestABrokenInputIsNoShortOne(t *testing.T) {
	broken := errors.New("broken")
	if err := newPool(t, 0).Do(t.Context(), kind, Request{Header: []byte("copy"), In: iotest.ErrReader(broken)}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestTheEnvironmentIsNotInherited(t *testing.T) {
	t.Setenv("SOME_KEY", "secret")
	if got, err := ask(t, newPool(t, 0), "environment"); err != nil || strings.Contains(got, "secret") || !strings.Contains(got, variable) {
		t.Errorf("%s, %v", got, err)
	}
}

func TestCausesOfDeath(t *testing.T) {
	pool := newPool(t, kind.Memory) // so each death must also free its room
	for header, want := range map[string]error{"memory": ErrMemory, "stack": ErrStack} {
		if _, err := ask(t, pool, header); !errors.Is(err, want) {
			t.Errorf("%s: %v", header, err)
		}
	}
	if _, err := ask(t, pool, "panic"); err == nil || !strings.Contains(err.Error(), "a parser's bug") {
		t.Errorf("panic: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := pool.Do(ctx, kind, Request{Header: []byte("hang"), Out: writerFunc(func([]byte) { cancel() })}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	c := start(t, pool, kind)
	c.Kill()
	if _, _, err := c.Receive(); !errors.Is(err, ErrKilled) {
		t.Errorf("killed: %v", err)
	}
}

func TestMessagesAreBounded(t *testing.T) {
	var sent bytes.Buffer
	l := newLink(strings.NewReader("x\xff\xff\xff\xff"), &sent)
	parts, part := make([][]byte, MaxMessage>>20+1), make([]byte, 1<<20)
	for i := range parts {
		parts[i] = part
	}
	if err := l.send('x', parts); !errors.Is(err, ErrTooLarge) || sent.Len() > 0 {
		t.Errorf("sent %d bytes: %v", sent.Len(), err)
	}
	if _, _, err := l.receive(); !errors.Is(err, ErrTooLarge) {
		t.Errorf("received: %v", err)
	}
}

func TestWorkPastTheBudgetQueues(t *testing.T) {
	pool := newPool(t, 2*kind.Memory)
	first := start(t, pool, kind)
	start(t, pool, kind)
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := pool.Start(ctx, kind, cancel); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	if _, err := pool.Start(t.Context(), kind, first.Rest); err != nil {
		t.Fatal(err)
	}
	if err := first.Resume(t.Context(), nil); !errors.Is(err, ErrKilled) {
		t.Errorf("the idle child was not evicted: %v", err)
	}
	if _, err := pool.Start(t.Context(), kind, func() { go pool.Close() }); !errors.Is(err, ErrClosed) {
		t.Errorf("closing while queued: %v", err)
	}
}

func TestTheLeastRecentlyUsedIsEvicted(t *testing.T) {
	small := Kind{Name: kind.Name, Memory: leastCharge}
	pool := newPool(t, 3*small.Memory)
	a, b, c := start(t, pool, small), start(t, pool, small), start(t, pool, small)
	a.Wait()
	c.Rest()
	b.Rest()
	start(t, pool, small)
	if a, b, c := a.Resume(t.Context(), nil), b.Resume(t.Context(), nil), c.Resume(t.Context(), nil); a != nil || b != nil || !errors.Is(c, ErrKilled) {
		t.Errorf("got %v, %v, %v", a, b, c)
	}
}

func TestWaitingChildrenNeverBlockTheQueue(t *testing.T) {
	pool := newPool(t, 1)
	outer := start(t, pool, kind)
	outer.Wait()
	inner := start(t, pool, kind)
	queued := false
	if err := outer.Resume(t.Context(), func() { queued = true; inner.Release() }); err != nil || !queued {
		t.Errorf("queued %v: %v", queued, err)
	}
}

func TestIdleChildrenAreReaped(t *testing.T) {
	c := start(t, newPool(t, 0), Kind{kind.Name, kind.Memory, time.Millisecond})
	c.Rest()
	if err := c.Err(); !errors.Is(err, ErrKilled) {
		t.Errorf("got %v", err)
	}
}

func TestAChildOutlivesTheThreadThatAskedForIt(t *testing.T) {
	pool := newPool(t, 0)
	pids, first := make(chan string), ""
	for range 20 {
		go func() {
			runtime.LockOSThread() // and so the thread ends with the goroutine
			pid, err := ask(t, pool, "pid")
			pids <- fmt.Sprint(pid, err)
		}()
		got := <-pids
		if first = cmp.Or(first, got); got != first || !strings.HasSuffix(got, "<nil>") {
			t.Fatalf("first %s, then %s", first, got)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		pool := NewPool(1 << 30)
		if _, err := ask(b, pool, "pid"); err != nil {
			b.Fatal(err)
		}
		pool.Close()
	}
}

func BenchmarkRoundTrip(b *testing.B) {
	pool := newPool(b, 0)
	for b.Loop() {
		if _, err := ask(b, pool, "pid"); err != nil {
			b.Fatal(err)
		}
	}
}
