package document

import (
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/fault"
)

func TestLimitsAreNamed(t *testing.T) {
	page := strings.Repeat("<p>a", 2<<20) // its tree is many times its size
	small := source("a.html", page)
	call := small.call(nil)
	call.Memory = 32e6
	_, err := parser.Call(t.Context(), pool, small.request(Options{}), call)
	refused(t, err, fault.TooLarge, "limit of 32", "memory")

	own := child.NewPool(0) // the limit kills a child, which must not be the warm one
	defer own.Close()
	brief := source("a.html", page)
	call = brief.call(nil)
	call.Time = time.Millisecond
	_, err = parser.Call(t.Context(), own, brief.request(Options{}), call)
	refused(t, err, fault.TooLarge, "limit of 1ms")
}

func TestBadLuckIsNoFault(t *testing.T) {
	own := child.NewPool(0)
	broken := errors.New("the disk failed")
	if _, err := Extract(t.Context(), own, Source{Size: 9, Content: iotest.ErrReader(broken)}, Options{}, io.Discard); !errors.Is(err, broken) {
		t.Errorf("unreadable content gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Extract(ctx, own, source("a.zip", zipped("a", "1")), Options{Progress: func(string) { cancel() }}, io.Discard); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	cancel()
	own.Close()
	if _, err := Extract(t.Context(), own, source("a.html", "x"), Options{}, io.Discard); !errors.Is(err, child.ErrClosed) {
		t.Errorf("a closed pool gave %v", err)
	}
}

func TestAParsersPanicIsDamage(t *testing.T) {
	html := formats["html"]
	defer func() { formats["html"] = html }()
	formats["html"] = format{name: "page", extract: func(*input, *markup.Writer) error { panic("index out of range") }}
	_, err := (&input{request: request{Extension: ".html"}, data: []byte("x")}).parse()
	refused(t, err, fault.Invalid, "page is damaged")
}

func TestCacheFolderIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no permission bits")
	}
	t.Setenv("XDG_CACHE_HOME", "")
	t.Setenv("HOME", t.TempDir())
	folder := cacheFolder()
	if err := os.Chmod(folder, 0o777); err != nil {
		t.Fatal(err)
	}
	if got := cacheFolder(); got != "" {
		t.Errorf("others can write to %s", got)
	}
	t.Setenv("HOME", "")
	if got := cacheFolder(); got != "" {
		t.Errorf("without a home, got %s", got)
	}
}
