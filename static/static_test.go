package static

import (
	"path"
	"testing"
)

// Each file is compressed alone, as it is served.
func TestStylesAndScriptsStayUnder60KB(t *testing.T) {
	sizes := map[string]int{}
	for name, asset := range load().assets {
		sizes[path.Ext(name)] += len(asset.gzipped())
	}
	t.Logf("gzipped bytes: %v", sizes)
	if sizes[".css"] == 0 || sizes[".js"] == 0 || sizes[".css"]+sizes[".js"] >= 60_000 {
		t.Error("CSS and JavaScript must be there, and under 60,000 bytes together")
	}
}
