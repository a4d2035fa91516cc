package document

import (
	"bytes"
	"context"
	"encoding/json"
	"io"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/document/markup"
)

// Layout gives a part, counted from 1, of the blocks that show a document. It reads the document itself and stores
// nothing, so it does not depend on how or when the text was extracted. Its errors are like those of Extract.
func Layout(ctx context.Context, pool *child.Pool, source Source, part int) (markup.Part, error) {
	var out bytes.Buffer
	c := call{source: source, out: &out, kind: kindFor(source.Size), limit: timeLimit}
	o := Options{}.order()
	o.Part = max(part, 1)
	var found markup.Part
	if _, err := c.run(ctx, pool, o); err != nil {
		return found, err
	}
	err := json.Unmarshal(out.Bytes(), &found)
	return found, err
}

// layOut is Layout's side in the child.
func (j *job) layOut(f format) error {
	pager := &markup.Pager{Wanted: j.Part}
	if err := j.fill(pager, f); err != nil {
		return err
	}
	return json.NewEncoder(stream{j.sender, tagOutput}).Encode(pager.Part)
}

// partComplete unwinds an extractor, which has no other way to stop, so that the start of a long document shows at once.
type partComplete struct{}

func (j *job) fill(pager *markup.Pager, f format) error {
	defer func() {
		if cause := recover(); cause != nil && cause != (partComplete{}) {
			panic(cause)
		}
	}()
	w := markup.NewWriter(io.Discard)
	w.MaxUnpacked = j.MaxUnpacked
	w.Show = func(block markup.Block) {
		pager.Add(block)
		if pager.More {
			panic(partComplete{})
		}
	}
	return f.extract(j, w)
}
