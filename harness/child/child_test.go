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

	"github.com/werkbank/werkbank/harness/fault"
)

var kind = Kind{Name: "test", Memory: 64 << 20}

var testFunc = Func[string, string]{Name: kind.Name, Subject: "The test", MemoryAdvice: "Use less.", TimeAdvice: "Hurry."}

func init() {
	if os.Getenv(variable) != "" {
		fmt.Println("an embedding program's init may print")
	}
	testFunc.Register(handle)
}

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func handle(request string, streams *Streams) (result string, err error) {
	switch request {
	case "copy":
		fmt.Println("a stray print")
		_, err = io.Copy(streams.Out, streams.Input(0))
	case "pid":
		result = fmt.Sprint(os.Getpid())
	case "environment":
		result = fmt.Sprint(os.Environ())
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
		streams.Progress(fmt.Sprint(os.Getpid()))
		<-time.After(time.Hour)
	case "program":
		script := `touch left; sleep 3600 & echo $! "$PWD"; wait`
		report := writerFunc(func(line []byte) { streams.Progress(string(line)) })
		err = Program{Path: "/bin/sh", Arguments: []string{"-c", script}, Stdout: report}.Run(context.Background())
	case "program's limit":
		err = Program{Path: "/bin/sh", Arguments: []string{"-c", "ulimit -d"}, Stdout: streams.Out}.Run(context.Background())
	case "files":
		cut := io.MultiReader(strings.NewReader("part"), iotest.ErrReader(fault.New(fault.Conflict, "It is cut.")))
		err = cmp.Or(streams.SendFile("skipped", streams.Input(0)), streams.SendFile("whole", streams.Input(1)), streams.SendFile("cut", cut))
	default:
		err = errors.New("unknown request")
	}
	return result, err
}

func newPool(t testing.TB, total int64) *Pool {
	pool := NewPool(total)
	t.Cleanup(pool.Close)
	return pool
}

func ask(t testing.TB, pool *Pool, header string) (string, error) {
	return testFunc.Call(t.Context(), pool, header, Call{Memory: kind.Memory})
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
	_, err := testFunc.Call(t.Context(), newPool(t, 0), "copy", Call{
		Memory: kind.Memory, Inputs: []Input{InputFrom(bytes.NewReader(data))},
		Out: writerFunc(func(p []byte) { rest = bytes.TrimPrefix(rest, p) }),
	})
	if err != nil || len(rest) > 0 {
		t.Errorf("%d bytes did not come back: %v", len(rest), err)
	}
}

func TestAChildIsReusedAfterItsHandlerFails(t *testing.T) {
	pool := newPool(t, 0)
	first, _ := ask(t, pool, "pid")
	if _, err := ask(t, pool, "other"); fmt.Sprint(err) != "unknown request" || fault.Is(err, "") {
		t.Errorf("got %v", err)
	}
	if second, err := ask(t, pool, "pid"); err != nil || first != second {
		t.Errorf("%s, then %s: %v", first, second, err)
	}
}

func TestABrokenInputIsNoShortOne(t *testing.T) {
	broken := errors.New("broken")
	call := Call{Memory: kind.Memory, Inputs: []Input{InputFrom(iotest.ErrReader(broken))}}
	if _, err := testFunc.Call(t.Context(), newPool(t, 0), "copy", call); !errors.Is(err, broken) {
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
		if _, err := start(t, pool, kind).call(t.Context(), []byte(`"`+header+`"`), Call{}); !errors.Is(err, want) {
			t.Errorf("%s: %v", header, err)
		}
	}
	if _, err := ask(t, pool, "panic"); err == nil || !strings.Contains(err.Error(), "a parser's bug") {
		t.Errorf("panic: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := testFunc.Call(ctx, pool, "hang", Call{Memory: kind.Memory, Progress: func(string) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	c := start(t, pool, kind)
	c.Kill()
	if _, _, err := c.Receive(); !errors.Is(err, ErrKilled) {
		t.Errorf("killed: %v", err)
	}
}

func TestCapsAndCrashesAreWorded(t *testing.T) {
	pool, f := newPool(t, 0), testFunc
	f.Crashed = errors.New("damaged")
	for request, want := range map[string]string{
		"memory": "The test needs more than the memory limit of 64 MB. Use less.",
		"hang":   "The test was stopped at the time limit of 10ms. Hurry.",
		"stack":  "damaged",
		"panic":  "damaged",
	} {
		call := Call{Memory: kind.Memory}
		if request == "hang" {
			call.Time = 10 * time.Millisecond
		}
		if _, err := f.Call(t.Context(), pool, request, call); fmt.Sprint(err) != want {
			t.Errorf("%s: %v", request, err)
		}
	}
}

func TestFilesArriveUntilAFaultCutsOneOff(t *testing.T) {
	pool, large := newPool(t, 0), strings.Repeat("x", 3*pieceSize)
	first, _ := ask(t, pool, "pid")
	got := map[string]string{}
	_, err := testFunc.Call(t.Context(), pool, "files", Call{
		Memory: kind.Memory,
		Inputs: []Input{InputFrom(strings.NewReader(large)), InputFrom(strings.NewReader(large + "y"))},
		File: func(name string, content io.Reader) error {
			if name != "skipped" {
				data, _ := io.ReadAll(content)
				got[name] = string(data)
			}
			return nil
		},
	})
	if !fault.Is(err, fault.Conflict) || err.Error() != "It is cut." || got["whole"] != large+"y" || got["cut"] != "part" {
		t.Errorf("got %d bytes, %q and %v", len(got["whole"]), got["cut"], err)
	}
	if second, err := ask(t, pool, "pid"); err != nil || first != second {
		t.Errorf("%s, then %s: %v", first, second, err)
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
