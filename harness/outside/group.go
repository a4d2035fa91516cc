package outside

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/spec"
	"github.com/werkbank/werkbank/harness/text"
)

const maxName = 64

// offeredNames returns NAME_OPERATION for each of a group's own names, or "" for one that the tool leaves out.
func (c *Client) offeredNames(t spec.Tool, own []string) ([]string, error) {
	names, taken := make([]string, len(own)), map[string]bool{}
	// Names that need no change go first, so that none is lost to a look-alike.
	for _, unchanged := range []bool{true, false} {
		for i, name := range own {
			simple := spec.SimpleName(c.redactor.text(name))
			if (simple == name) != unchanged {
				continue
			}
			whole := t.Name + "_" + simple
			names[i] = whole
			for n := 0; len(names[i]) > maxName || taken[names[i]]; n++ {
				sum := sha256.Sum256(fmt.Append(nil, t.Name, "/", name, n))
				names[i] = fmt.Sprintf("%.*s_%x", maxName-7, whole, sum[:3])
			}
			taken[names[i]] = true
		}
	}
	if len(own) == 0 && len(t.Operations) > 0 {
		return nil, fault.New(fault.Invalid, "operations: %s has none at all.", t.Name)
	}
	picked := make([]string, len(own))
	for i, wanted := range t.Operations {
		at := slices.Index(own, wanted)
		if at < 0 {
			at = slices.Index(names, t.Name+"_"+wanted)
		}
		if at < 0 {
			return nil, fault.New(fault.Invalid, "operations[%d]: %s has no operation %q; the nearest name is %s.",
				i, t.Name, wanted, text.Nearest(wanted, own))
		}
		picked[at] = names[at]
	}
	if len(t.Operations) > 0 {
		return picked, nil
	}
	return names, nil
}
