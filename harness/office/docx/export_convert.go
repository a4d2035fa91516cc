package docx

import (
	"bytes"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/cite"
	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
)

const (
	childName   = "docx-export"
	childMemory = 512 << 20
	maxMarkdown = 2 << 20
	maxTime     = 30 * time.Second
)

func init() {
	child.RegisterHandler(childName, func(markdown []byte, _ io.Reader, out io.Writer) error { return FromMarkdown(out, markdown) })
}

// ConvertMarkdown is Docx for a workspace file, in a child: a few kilobytes of Markdown can stand for millions of table cells.
func ConvertMarkdown(ctx context.Context, children *child.Pool, file event.File, content io.Reader, checked []event.Citation) ([]byte, error) {
	if extension := strings.ToLower(path.Ext(file.Path)); extension != ".md" && extension != ".markdown" {
		return nil, fault.New(fault.Invalid, "Only Markdown (.md or .markdown) can be downloaded as docx. Download %s as it is.", file.Path)
	}
	if file.Size > maxMarkdown {
		return nil, fault.New(fault.TooLarge, "%s is larger than the limit of %d MB for a download as docx. Split it, or download it as it is.", file.Path, maxMarkdown>>20)
	}
	markdown, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	if file.Binary || !utf8.Valid(markdown) {
		return nil, fault.New(fault.Invalid, "%s is not text in UTF-8. Save it as UTF-8 to download it as docx.", file.Path)
	}
	limited, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	var docx bytes.Buffer
	err = children.Do(limited, child.Kind{Name: childName, Memory: childMemory}, child.Request{Header: []byte(cite.Mark(string(markdown), checked)), Out: &docx})
	if refusal, ok := errors.AsType[child.HandlerError](err); ok {
		return nil, fault.New(fault.Invalid, "%s", refusal)
	}
	if errors.Is(err, child.ErrMemory) || errors.Is(err, child.ErrStack) || errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return nil, fault.New(fault.TooLarge, "Converting %s passed the limit of %v or of %d MB of memory. Split it, or simplify its tables and nesting.", file.Path, maxTime, childMemory>>20)
	}
	return docx.Bytes(), err
}
