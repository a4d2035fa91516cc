package provider

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/model"
)

// quirk is a way in which a server or a model departs from its protocol. A name says little of that, since gateways
// rename and mix providers, so quirks are learned from refusals, which cost nothing.
type quirk string

// noEffort is the quirk of refusing a level of effort. The model then works at its default.
func noEffort(level string) quirk { return quirk("no effort " + level) }

// quirkSet is a set of quirks. It is immutable.
type quirkSet []quirk

// has reports whether the quirk is in the set.
func (k quirkSet) has(quirk quirk) bool { return slices.Contains(k, quirk) }

// effort is the effort to send with a request, if any.
func (k quirkSet) effort(request *model.Request) string {
	if request.Effort == "" || k.has(noEffort(request.Effort)) {
		return ""
	}
	return request.Effort
}

// form names the wire form that messages take under these quirks.
func (k quirkSet) form(origin origin) string {
	if len(k) == 0 {
		return string(origin)
	}
	return fmt.Sprint(origin, k)
}

// learnedQuirks holds what a client has learned of its model since the program started. The zero value is ready.
type learnedQuirks struct {
	known atomic.Pointer[quirkSet]
}

// try repeats attempt for as long as diagnose finds a new quirk in its error; "" stands for none.
// The quirks are kept only if they led to a reply, so that a misread refusal changes nothing for good.
// After a transient failure they are not, since the same request might have got that reply too.
func (q *learnedQuirks) try(attempt func(quirkSet) (*model.Reply, error), diagnose func(error) quirk) (*model.Reply, error) {
	var known quirkSet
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
		if quirk == "" || quirk == noEffort("") || known.has(quirk) {
			return nil, err
		}
		if failure, ok := errors.AsType[*model.Error](err); ok && failure.Transient {
			doubtful = true
		}
		known = append(slices.Clone(known), quirk)
	}
}
