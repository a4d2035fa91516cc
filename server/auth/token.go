package auth

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/session/state"
)

// ReadToken returns the token that is kept, or "" if there is none.
func ReadToken(from state.Files) (string, error) {
	kept, err := from.Read(state.TokenFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the owner's token: %w", err)
	}
	return strings.TrimSpace(string(kept)), nil
}

// KeptToken is ReadToken, but makes a token if there is none. Of nodes that start together, one makes it. refresh shows the others which.
func KeptToken(on state.Files, refresh func() error) (string, error) {
	old, err := on.Read(state.TokenFile)
	if err == nil && strings.TrimSpace(string(old)) == "" {
		if err = on.Swap(state.TokenFile, old, []byte(rand.Text()+"\n")); errors.Is(err, state.ErrChanged) {
			err = refresh()
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep the owner's token: %w", err)
	}
	return ReadToken(on)
}
