package provider

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/model"
)

// Quirk is a way in which a server or a model departs from its protocol. A name says little of that, since gateways
// rename and mix providers, so quirks are learned from refusals, which cost nothing.
type Quirk string

// noEffort is the quirk of refusing a level of effort. The model then works at its default.
func noEffort(level string) Quirk { return Quirk("no effort " + level) }

// Known is a set of quirks. It is immutable.
type Known []Quirk

// Has reports whether the quirk is in the set.
func (k Known) Has(quirk Quirk) bool { return slices.Contains(k, quirk) }

// Effort is the effort to send with a request, if any.
func (k Known) Effort(request *model.Request) string {
	if request.Effort == "" || k.Has(noEffort(request.Effort)) {
		return ""
	}
	return request.Effort
}

// Form names the wire form that messages take under these quirks.
func (k Known) Form(origin Origin) string {
	if len(k) == 0 {
		return string(origin)
	}
	return fmt.Sprint(origin, k)
}

// Quirks holds what a client has learned of its model since the program started. The zero value is ready.
type Quirks struct {
	known atomic.Pointer[Known]
}

// Try repeats attempt for as long as diagnose finds a new quirk in its error; "" stands for none.
// The quirks are kept only if they led to a reply, so that a misread refusal changes nothing for good.
// After a transient failure they are not, since the same request might have got that reply too.
func (q *Quirks) Try(attempt func(Known) (*model.Reply, error), diagnose func(error) Quirk) (*model.Reply, error) {
	var known Known
	if kept := q.known.Load(); kept != nil {
		known = *kept
	}
	doubtful := false
	for learned := false; ; learned = true {
		reply, err := attempt(known)
		if err == nil {
			if learned && !doubtful {
				q.known.Store(new(known))
			}
			return reply, nil
		}
		quirk := diagnose(err)
		if quirk == "" || quirk == noEffort("") || known.Has(quirk) {
			return nil, err
		}
		if failure, ok := errors.AsType[*model.Error](err); ok && failure.Transient {
			doubtful = true
		}
		known = append(slices.Clone(known), quirk)
	}
}
