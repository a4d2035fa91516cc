package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// compared bounds the quadratic cost of one comparison.
const compared = 200

// Distance counts the edits between the beginnings of a and b, ignoring case.
func Distance(a, b string) int {
	return levenshtein.ComputeDistance(strings.ToLower(a[:min(len(a), compared)]), strings.ToLower(b[:min(len(b), compared)]))
}

// NearestBy returns the n candidates whose keys are nearest to wanted's, the nearest first.
func NearestBy(wanted string, candidates []string, n int, key func(string) string) []string {
	type scored struct {
		candidate string
		distance  int
	}
	all := make([]scored, len(candidates))
	for i, candidate := range candidates {
		all[i] = scored{candidate, Distance(key(wanted), key(candidate))}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(a.distance, b.distance) })
	best := make([]string, min(n, len(all)))
	for i := range best {
		best[i] = all[i].candidate
	}
	return best
}

// Nearest returns the candidate that is nearest to wanted, or "" if there are none.
func Nearest(wanted string, candidates []string) string {
	return strings.Join(NearestBy(wanted, candidates, 1, strings.TrimSpace), "")
}
