package session

import (
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/session/state"
)

// Conversation returns a handle through which actor uses a conversation. Somebody else's is not found,
// unless it is shared with actor. The handle then only reads.
func (s *Store) Conversation(id, actor string) (*Conversation, error) {
	summary, found, err := s.db.Catalogue.Get(id)
	if err != nil {
		return nil, err
	}
	if !found || isLibrary(id) || summary.Owner != actor && (!summary.SharedWith(actor) || s.isWithdrawn(summary)) {
		return nil, state.ErrNoConversation
	}
	files := &Workspace{store: s, id: id, actor: actor, guest: summary.Owner != actor}
	return &Conversation{files, slices.Contains(summary.Checkers, actor)}, nil
}

// isWithdrawn hides what a disabled person has shared or assigned, since they could not take it back.
func (s *Store) isWithdrawn(shared state.Summary) bool {
	allowed, err := s.allowance(shared.Owner)
	return allowed.Disabled || err != nil
}

// CheckAccess fails once the handle's actor may no longer read the conversation.
func (c *Conversation) CheckAccess() error {
	_, err := c.store.Conversation(c.id, c.actor)
	return err
}

// Share sets who else may read the conversation, with its files and all that it comes to hold.
// The subscriptions of those who no longer may are ended. Checkers read too, and may decide on the cells of its reviews.
func (c *Conversation) Share(readers []string, checkers ...string) error {
	if slices.Contains(checkers, state.Everybody) {
		return fault.New(fault.Invalid, "Name each person who may check.")
	}
	others := func(names []string) []string {
		return slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == c.actor })
	}
	readers = others(slices.Concat(readers, checkers))
	return c.record(&event.ConversationShared{Readers: append([]string{}, readers...), Checkers: others(checkers)})
}

// SetAlias gives the conversation a name by which Aliased finds it, in place of any that it had.
func (c *Conversation) SetAlias(alias string) error {
	return c.record(&event.ConversationAliased{Alias: alias})
}

// AliasedWithPrefix lists owner's conversations whose alias begins with prefix, the oldest first.
func (s *Store) AliasedWithPrefix(owner, prefix string) ([]state.Summary, error) {
	return s.db.Catalogue.ByNamePrefix(owner, state.AliasName(prefix))
}

// Aliased returns the id of owner's conversation that was last given an alias, or "".
func (s *Store) Aliased(owner, alias string) (string, error) {
	return s.db.Catalogue.ByName(owner, state.AliasName(alias))
}
