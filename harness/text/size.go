package text

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Size words a number of bytes. A limit is set in units of 1,024, and so whole ones of those read as they were set.
func Size(n int64) string {
	switch {
	case n < 10_000:
		return english.Plural(int(n), "byte", "")
	case n%(1<<30) == 0:
		return fmt.Sprintf("%d GB", n>>30)
	case n%(1<<20) == 0:
		return fmt.Sprintf("%d MB", n>>20)
	}
	return humanize.Bytes(uint64(n))
}
