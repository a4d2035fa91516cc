package docx

import (
	"bytes"
	"context"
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
	maxMarkdown = 2 << 20
	simplifyIt  = "Split it, or simplify its tables and nesting."
)

var convert = child.Func[string, struct{}]{
	Name: "docx-export", Subject: "Converting this file", MemoryAdvice: simplifyIt, TimeAdvice: simplifyIt, ErrorCode: fault.Invalid,
}

func init() {
	convert.Register(func(markdown string, streams *child.Streams) (struct{}, error) {
		return struct{}{}, FromMarkdown(streams.Out, []byte(markdown))
	})
}

// ConvertMarkdown is FromMarkdown for a workspace file, in a child: a few kilobytes of Markdown can stand for millions of table cells.
// checked are the Citations of its FileChanged; any other is marked as not verified.
func ConvertMarkdown(ctx context.Context, pool *child.Pool, file event.File, content io.Reader, checked []event.Citation) ([]byte, error) {
	if extension := strings.ToLower(path.Ext(file.Path)); extension != ".md" && extension != ".markdown" {
		return nil, fault.New(fault.Invalid, "Only Markdown (.md or .markdown) can be downloaded as docx. Download %s as it is.", file.Path)
	}
	if file.Size > maxMarkdown {
		return nil, fault.New(fault.TooLarge, "%s is larger than the limit of %d MB for a download as docx. "+
			"Split it, or download it as it is.", file.Path, maxMarkdown>>20)
	}
	markdown, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	if file.Binary || !utf8.Valid(markdown) {
		return nil, fault.New(fault.Invalid, "%s is not text in UTF-8. Save it as UTF-8 to download it as docx.", file.Path)
	}
	var docx bytes.Buffer
	call := child.Call{Memory: 512 << 20, Time: 30 * time.Second, Out: &docx}
	_, err = convert.Call(ctx, pool, cite.Mark(string(markdown), checked), call)
	return docx.Bytes(), err
}
