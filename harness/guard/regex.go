package guard

import (
	"fmt"
	"regexp"
)

// maxMatches bounds a filter's work: one search is linear, but with some expressions each reads to the end.
const maxMatches = 10_000

// regex looks at the text both as it is and as it is seen, so an expression can also be about invisible characters.
func regex(expression string, all bool) finder {
	compiled, removed := regexp.MustCompile(expression), mark("match") // spec has checked it
	wanted := 1
	if all {
		wanted = maxMatches + 1
	}
	return func(text, _ string) (spans []span, reasons []string, _ error) {
		views := []view{{text: text}}
		if seen := see(text, false); seen.text != text {
			views = append(views, seen)
		}
		for _, v := range views {
			matches := compiled.FindAllStringIndex(v.text, wanted)
			if len(matches) > maxMatches {
				return nil, nil, fmt.Errorf("it has more than the limit of %d matches to remove", maxMatches)
			}
			for _, match := range matches {
				reasons = []string{"a match of the regular expression"}
				if match[0] < match[1] {
					spans = append(spans, v.original(match[0], match[1], removed))
				}
			}
		}
		return spans, reasons, nil
	}
}
