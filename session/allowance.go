package session

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/session/logfile"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/session/state"
)

func (s *Store) allowance(owner string) (people.Allowance, error) {
	if s.config.Allowance == nil {
		return people.Allowance{}, nil
	}
	return s.config.Allowance(owner)
}

// Used is what counts against a person's Quota now.
func (s *Store) Used(owner string) (people.Quota, error) {
	used, err := s.usedThisMonth(owner)
	if err != nil {
		return people.Quota{}, err
	}
	used.Bytes, err = s.storedBy(owner)
	return used, err
}

// usedThisMonth counts the estimates too, or stopping a call just before its end would make it free.
func (s *Store) usedThisMonth(owner string) (people.Quota, error) {
	month, err := s.db.Ledger.Month(owner, time.Now())
	tokens := month.InputTokens + month.OutputTokens + month.EstimatedTokens
	return people.Quota{Units: month.Units, Tokens: tokens, Cost: month.Cost + month.EstimatedCost}, err
}

func errDisabled(owner string) error {
	return fault.New(fault.Forbidden, "The account %s is disabled.", owner)
}

// mayRun keeps a disabled person's work from going on where StopDisabled has not reached it yet.
func (s *Store) mayRun(owner string) error {
	allowed, err := s.allowance(owner)
	if allowed.Disabled {
		return errDisabled(owner)
	}
	return err
}

// StopDisabled cancels all runs and jobs of a disabled person, on whichever node, and so closes their open requests.
// It does nothing for anybody else, and may be called again.
func (s *Store) StopDisabled(owner string) error {
	if err := s.Refresh(); err != nil {
		return err
	}
	if allowed, err := s.allowance(owner); !allowed.Disabled {
		return err
	}
	var unfinished []string
	err := s.db.Catalogue.Each(owner, func(summary state.Summary) {
		if summary.Status != logfile.Idle {
			unfinished = append(unfinished, summary.ID)
		}
	})
	for _, id := range unfinished {
		failure := s.carry(context.Background(), id, change{Stop: errDisabled(owner).Error()})
		if !errors.Is(failure, state.ErrNoConversation) {
			err = errors.Join(err, failure)
		}
	}
	return err
}

// maySpend is asked before each model call. The calls that are under way when a quota is reached still finish.
func (s *Store) maySpend(owner string) error {
	allowed, err := s.allowance(owner)
	if allowed.Disabled {
		return errDisabled(owner)
	}
	if err != nil || allowed.Units == 0 && allowed.Tokens == 0 && allowed.Cost == 0 {
		return err
	}
	month, err := s.usedThisMonth(owner)
	within := func(used, limit float64, unit string) error {
		if limit <= 0 || used < limit {
			return nil
		}
		return fault.New(fault.Exhausted,
			"Your quota of %s %s for this month is used up. Ask an administrator to raise it.", humanize.Commaf(limit), unit)
	}
	return cmp.Or(within(month.Units, allowed.Units, "units"), within(float64(month.Tokens), float64(allowed.Tokens), "tokens"),
		within(month.Cost, allowed.Cost, "in cost"), err)
}

// room is how many more bytes a person may store, and the refusal for more.
func (s *Store) room(owner string) (room int64, refusal error) {
	allowed, err := s.allowance(owner)
	if err != nil {
		return 0, err
	} else if allowed.Bytes == 0 {
		return math.MaxInt64, nil
	}
	stored, err := s.storedBy(owner)
	if err != nil {
		return 0, err
	}
	return max(allowed.Bytes-stored, 0), fault.New(fault.TooLarge,
		"This would pass your quota of %s for files. Delete conversations or purge files, or ask an administrator to raise it.",
		humanize.IBytes(uint64(allowed.Bytes)))
}

func (s *Store) storedBy(owner string) (bytes int64, err error) {
	var open []string
	count := func(summary state.Summary) {
		if s.isLive(summary.ID) { // its entry may lag
			open = append(open, summary.ID)
		} else {
			bytes += summary.Bytes
		}
	}
	libraries, err := s.db.Catalogue.Libraries()
	for _, library := range libraries {
		if library.Owner == owner {
			count(library)
		}
	}
	err = errors.Join(err, s.db.Catalogue.Each(owner, count))
	for _, id := range open {
		summary, _ := s.summary(id) // one that cannot be opened counts for nothing
		bytes += summary.Bytes
	}
	return bytes, err
}

// agentFor finds the agent for a new conversation or a run of owner's.
func (s *Store) agentFor(owner string, ref loop.AgentRef) (*harness.Agent, error) {
	if allowed, err := s.allowance(owner); err != nil {
		return nil, err
	} else if ref.Draft && allowed.NoDrafts {
		return nil, fault.New(fault.Forbidden, "Only administrators can use an agent's draft.")
	}
	return s.config.Agent(ref)
}
