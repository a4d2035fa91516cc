package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/config"
)

const syncedAtOnce = 4

// syncLibrary makes a library equal to a folder. What fails is reported, and the rest goes on.
func syncLibrary(ctx context.Context, settings config.Sync) error {
	server, err := findServer(settings.Data, settings.Server, settings.Token)
	if err != nil {
		return err
	} else if server.url == "" {
		return errors.New("no server runs on the data folder; start one, or name one with --server")
	}
	folder, err := readFolder(settings.Dir)
	if err != nil {
		return err
	}
	s := &syncing{server: server, route: "/libraries/" + url.PathEscape(settings.Library), dry: settings.DryRun}
	stored, err := s.stored(ctx, len(folder.files) > 0)
	if err != nil {
		return err
	}
	plan := folder.compare(ctx, stored)
	if err := plan.checkMounted(folder); err != nil && !settings.Force {
		return err
	}
	s.failed = len(folder.problems)
	for _, problem := range folder.problems {
		fmt.Fprintln(os.Stderr, "failed:", problem)
	}
	// Deletions come first: a name may have turned from a file into a folder.
	deleted, err := s.each(ctx, "deleted", plan.extra, func(path string) error {
		return s.change(ctx, http.MethodDelete, filesRoute(path), nil)
	})
	if err != nil {
		return err
	}
	sent, err := s.each(ctx, "sent", plan.changed, func(path string) error { return s.upload(ctx, folder, path) })
	if err != nil {
		return err
	}
	fmt.Printf("sent: %d; deleted: %d; unchanged: %d; skipped: %d; failed: %d\n", sent, deleted, plan.unchanged, folder.skipped, s.failed)
	if s.dry {
		fmt.Println("this was a dry run, so nothing was changed")
	}
	if s.failed > 0 {
		return errors.New("the library is not equal to the folder yet; mend what has failed, and sync again")
	}
	return nil
}

type syncing struct {
	server client
	route  string
	dry    bool

	mu     sync.Mutex
	failed int
}

// stored lists the library's files. With create, one that is not there is made, and has none.
func (s *syncing) stored(ctx context.Context, create bool) ([]event.File, error) {
	var library struct{ Files []event.File }
	err := s.server.get(ctx, s.route+"/files", &library)
	if create && fault.Is(err, fault.NotFound) {
		err = s.change(ctx, http.MethodPut, "", strings.NewReader("{}"))
	}
	return library.Files, err
}

func filesRoute(path string) string { return "/files" + (&url.URL{Path: path}).EscapedPath() }

func (s *syncing) change(ctx context.Context, method, below string, body io.Reader) error {
	if s.dry {
		return nil
	}
	answer, err := s.server.call(ctx, method, s.route+below, "", body)
	if err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, answer) // so that the connection is used again
	return answer.Close()
}

func (s *syncing) upload(ctx context.Context, folder *syncedFolder, path string) error {
	content, err := os.Open(folder.files[path].name)
	if err != nil {
		return err
	}
	defer content.Close()
	return s.change(ctx, http.MethodPut, filesRoute(path), content)
}

// each does something to some paths, and prints a line for each. It stops only when the server is away.
func (s *syncing) each(ctx context.Context, did string, paths []string, do func(path string) error) (done int, err error) {
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(syncedAtOnce)
	for _, path := range slices.Sorted(slices.Values(paths)) {
		if stopped.Err() != nil {
			break
		}
		group.Go(func() error {
			err := do(path)
			s.mu.Lock()
			defer s.mu.Unlock()
			switch {
			case errors.Is(err, errAway):
				return err
			case err != nil:
				s.failed++
				fmt.Fprintf(os.Stderr, "failed: %q: %v\n", path, err)
			default:
				done++
				fmt.Printf("%s %q\n", did, path)
			}
			return nil
		})
	}
	err = errors.Join(group.Wait(), ctx.Err())
	return done, err
}
