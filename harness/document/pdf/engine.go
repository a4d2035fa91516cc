package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/werkbank/werkbank/harness/fault"
)

// ErrEngine is a failure that says nothing about the document.
var ErrEngine = errors.New("the PDF engine did not start")

// compiled is all that outlives a document. A child does one thing at a time, so it needs no lock.
var compiled pdfium.Pool

func compile(cacheFolder string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	if cacheFolder != "" {
		cache, err := wazero.NewCompilationCacheWithDir(cacheFolder)
		if err != nil {
			return nil, err
		}
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), 2),
		MaxTotal:      -1, // an instance that crashed may never be given back
		RuntimeConfig: config,
		FSConfig:      wazero.NewFSConfig(), // the default is the host's root
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
}

// file is an open PDF in an instance of its own, so that nothing of one document reaches the next.
type file struct {
	engine     pdfium.Pdfium
	ref        references.FPDF_DOCUMENT
	pages      int
	direct     *direct
	spare      []glyph                    // the last page's, whose room is used again
	spareTexts []inscription              // likewise
	form       references.FPDF_FORMHANDLE // made when the first field is met
}

func instance(cacheFolder string) (engine pdfium.Pdfium, err error) {
	if compiled == nil {
		if compiled, err = compile(cacheFolder); err != nil && cacheFolder != "" {
			_ = os.RemoveAll(cacheFolder) // damaged or full; the next child fills it anew
			compiled, err = compile("")
		}
		if err != nil {
			return nil, err
		}
	}
	return compiled.GetInstanceWithContext(context.Background())
}

func open(data []byte, cacheFolder string) (*file, error) {
	engine, err := instance(cacheFolder)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrEngine, err)
	}
	f := &file{engine: engine}
	if err = f.load(data); err == nil {
		return f, nil
	}
	f.close()
	switch {
	case errors.Is(err, pdferrors.ErrPassword):
		err = fault.New(fault.Invalid, "This PDF is encrypted and needs a password. "+
			"Open it, save or print a copy without the password, and upload that.")
	case errors.Is(err, pdferrors.ErrSecurity):
		err = fault.New(fault.Invalid, "This PDF is encrypted with a certificate or a rights policy. "+
			"Ask its sender for a copy without protection, and upload that.")
	}
	return nil, err
}

func (f *file) load(data []byte) error {
	// Through a reader, the file is not copied into the instance's memory.
	opened, err := f.engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(data), FileReaderSize: int64(len(data))})
	if err != nil {
		return err
	}
	f.ref, f.direct = opened.Document, newDirect(f.engine)
	count, err := f.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: f.ref})
	if err != nil {
		return err
	}
	f.pages = count.PageCount
	if f.pages < 1 {
		return errors.New("no pages")
	}
	return nil
}

func (f *file) close() {
	if f.form != "" {
		_, _ = f.engine.FPDFDOC_ExitFormFillEnvironment(&requests.FPDFDOC_ExitFormFillEnvironment{FormHandle: f.form})
	}
	_ = f.engine.Close() // the instance is dropped whatever its state
}

// page names a page, counted from 1. The engine keeps the last one loaded.
func (f *file) page(number int) requests.Page {
	return requests.Page{ByIndex: &requests.PageByIndex{Document: f.ref, Index: number - 1}}
}

// must spares each of the many small calls its own check. They fail only if the engine has met
// something that it cannot handle, and the page is then given up as a whole: see readPage.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
