package loop

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness/document"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/prompt"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Sources is what a conversation can look into beside its log: libraries, as far as its owner may read them, and the index.
type Sources interface {
	// Describe fails with workspace.ErrNoLibrary for one that the owner may not read.
	Describe(name string) (event.Library, error)
	Library(name string) workspace.Library
	// Search looks through the conversation's own committed files, and some libraries.
	Search(ctx context.Context, libraries []string, query workspace.Query) (workspace.Found, error)
}

// mount gives the run its files. It records which libraries those are, unless the last run had the same. It lists none of them.
func (t *thread) mount(ctx context.Context) error {
	r := t.runner
	r.mu.Lock()
	names, before := slices.Concat(t.run.agent.Libraries, r.state.Libraries), r.state.Mounted
	r.mu.Unlock()
	now := event.LibrariesMounted{Libraries: []event.Library{}}
	t.run.files = workspace.Mounted{Workspace: r.Files, Libraries: map[string]workspace.Library{}, Encodings: r.encodings}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		library, err := r.describe(name)
		switch {
		case fault.Is(err, fault.NotFound):
			now.Withheld++
		case err != nil:
			return err
		case t.run.files.Libraries[library.Name] == nil:
			now.Libraries = append(now.Libraries, library)
			t.run.files.Libraries[library.Name] = r.Sources.Library(library.Name)
		}
	}
	t.run.mounted = mountedPrompt(now)
	if now.Withheld == before.Withheld && slices.Equal(now.Libraries, before.Libraries) {
		return nil
	}
	// A library's purge finds its readers by this event, so it is durable before anything is read.
	return t.locked(ctx, func() error { return r.commit(origin{}, &now) })
}

func (r *Runner) describe(name string) (event.Library, error) {
	if r.Sources == nil {
		return event.Library{}, workspace.ErrNoLibrary
	}
	return r.Sources.Describe(name)
}

func (r *Runner) encodings() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.state.Encodings // it is replaced, never changed
}

func mountedPrompt(mounted event.LibrariesMounted) string {
	var out strings.Builder
	if len(mounted.Libraries) > 0 {
		out.WriteString(prompt.Libraries)
	}
	for _, library := range mounted.Libraries {
		out.WriteString("- " + workspace.LibraryFolder(library.Name))
		if library.Description != "" {
			fmt.Fprintf(&out, " %q", library.Description)
		}
		out.WriteByte('\n')
	}
	if mounted.Withheld > 0 {
		out.WriteString("\nA library that this work is meant to use is gone, or the user may not read it. " +
			"Say so wherever the answer may depend on it.\n")
	}
	return out.String()
}

// text returns what a file of the run reads as. A library reads its documents itself, so nothing of them is stored here.
func (t *thread) text(ctx context.Context, file event.File) (event.File, *event.FileRead, error) {
	library, err := t.run.files.Holder(file.Path)
	switch {
	case err != nil:
		return file, nil, err
	case library == nil:
		return t.runner.reader.Text(ctx, file)
	}
	return document.TextOf(ctx, file, library.Read)
}

// spareLibraries refuses the effects that would change a library. An encoding is remembered in the conversation, for that content.
func (t *thread) spareLibraries(effects []event.Data) error {
	for _, effect := range effects {
		switch data := effect.(type) {
		case *event.FileChanged:
			if err := t.run.files.CheckWritable(data.Path); err != nil {
				return err
			}
		case *event.FileEncodingSet:
			if library, _ := t.run.files.Holder(data.Path); library != nil {
				file, _, err := library.Stat(data.Path)
				if err != nil {
					return err
				}
				data.Hash = file.Hash
			}
		}
	}
	return nil
}

// Search implements tool.Host.
func (p *passage) Search(ctx context.Context, query workspace.Query) (workspace.Found, error) {
	t, r := p.thread, p.thread.runner
	if r.Sources == nil {
		return workspace.Found{}, fault.New(fault.Unavailable, "This program keeps no index. Use grep.")
	}
	own, err := r.Files.List(query.Path)
	if err != nil {
		return workspace.Found{}, err
	}
	for _, file := range own {
		if document.IsDocument(file) && workspace.Within(file.Path, query.Path) {
			if _, err := r.reader.Read(ctx, file); ctx.Err() != nil { // after any other failure, it counts as pending
				return workspace.Found{}, err
			}
		}
	}
	if err := t.locked(ctx, r.sync); err != nil {
		return workspace.Found{}, err
	}
	var names []string
	for name := range t.run.files.Libraries {
		if folder := workspace.LibraryFolder(name); workspace.Within(folder, query.Path) || strings.HasPrefix(query.Path, folder) {
			names = append(names, name)
		}
	}
	found, err := r.Sources.Search(ctx, names, query)
	found.Hits = slices.DeleteFunc(found.Hits, func(hit workspace.Hit) bool { // a library's file that an own one hides
		file, own, _ := r.Files.Stat(hit.Path)
		return own && file.Hash != hit.Hash
	})
	return found, err
}
