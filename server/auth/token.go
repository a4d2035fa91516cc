package auth

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/werkbank/werkbank/server/shelf"
)

// ReadToken returns the token that is kept, or "" if there is none.
func ReadToken(from shelf.Shelf) (string, error) {
	kept, err := from.Read("token")
	if err != nil {
		return "", fmt.Errorf("cannot read the owner's token: %w", err)
	}
	return strings.TrimSpace(string(kept)), nil
}

// KeptToken is ReadToken, but makes a token if there is none. Of nodes that start together, one makes it. refresh shows the others which.
func KeptToken(on shelf.Shelf, refresh func() error) (string, error) {
	old, err := on.Read("token")
	if err == nil && strings.TrimSpace(string(old)) == "" {
		if err = on.Swap("token", old, []byte(rand.Text()+"\n")); errors.Is(err, shelf.ErrChanged) {
			err = refresh()
		}
	}
	if err != nil {
		return "", fmt.Errorf("cannot keep the owner's token: %w", err)
	}
	return ReadToken(on)
}
