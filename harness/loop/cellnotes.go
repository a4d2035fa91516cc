package loop

import (
	"maps"
	"slices"

	"github.com/werkbank/werkbank/harness/text"
	"github.com/werkbank/werkbank/harness/tool"
)

const maxCellNotes = 4000

// cellNotes are the distinct notes of a cell's calls, by tool.
type cellNotes map[string][]string

func (n cellNotes) add(name string, notes []string) {
	for _, note := range notes {
		if !slices.Contains(n[name], note) {
			n[name] = append(n[name], note)
		}
	}
}

// text gives each tool an equal share of the room, so that a loop over one cannot push out the notes of another.
func (n cellNotes) text(room int) string {
	var shown []string
	for _, name := range slices.Sorted(maps.Keys(n)) {
		share := min(room, maxCellNotes) / len(n)
		var own []string
		for _, note := range n[name] {
			if len(note) > share {
				note = text.Head(note, share-len("…")) + "…"
			}
			if !slices.Contains(shown, note) {
				own = append(own, note)
			}
		}
		shown = append(shown, text.Within(own, share)...)
	}
	return tool.Result{Notes: shown}.Told()
}
