package cite

import (
	"context"
	"strings"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

// Excerpt is a cited passage within the text around it.
type Excerpt struct {
	Before, Passage, After string
	// Earlier and Later say that the text goes on beyond Before and After.
	Earlier, Later bool
}

const surroundings = 20 << 10

// Around reads a passage from the version in which it was verified.
func Around(ctx context.Context, w workspace.Workspace, p event.Passage) (Excerpt, error) {
	var before, passage, after strings.Builder
	var offset int64
	for block, err := range workspace.TextBlocks(ctx, w, event.File{Hash: p.Text, Encoding: p.Encoding, Size: p.End + surroundings}) {
		if err != nil {
			return Excerpt{}, err
		}
		part := func(from, to int64) []byte {
			within := func(at int64) int64 { return min(max(at-offset, 0), int64(len(block))) }
			return block[within(from):within(to)]
		}
		before.Write(part(p.Start-surroundings, p.Start))
		passage.Write(part(p.Start, p.End))
		after.Write(part(p.End, p.End+surroundings))
		offset += int64(len(block))
		if offset > p.End+surroundings {
			break
		}
	}
	whole := func(b *strings.Builder) string {
		return string(workspace.UnixLines([]byte(strings.ToValidUTF8(b.String(), ""))))
	}
	return Excerpt{whole(&before), whole(&passage), whole(&after), p.Start > surroundings, offset > p.End+surroundings}, nil
}
