package pdf

import "strings"

// doubt is a set of reasons why some text may not be as it is on the page.
type doubt uint8

const (
	overprinted doubt = 1 << iota
	crossed
	fused
	crowded
	straddling
)

var reasons = [...]string{
	"text is printed over other text",
	"a line runs through the text, which may be struck out",
	"widely spaced digits may be several numbers",
	"several numbers stand in one cell",
	"a number stands between two columns",
}

func (d doubt) String() string {
	var all []string
	for i, reason := range reasons {
		if d&(1<<i) != 0 {
			all = append(all, reason)
		}
	}
	return strings.Join(all, "; ")
}
