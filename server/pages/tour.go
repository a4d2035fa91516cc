package pages

import (
	"bytes"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/werkbank/werkbank/harness"
	"github.com/werkbank/werkbank/harness/loop"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session"
	"github.com/werkbank/werkbank/session/agents"
)

// startTour makes a conversation in which the scripted agent is already at work.
func (c Config) startTour(w http.ResponseWriter, r *http.Request) error {
	summary, err := c.Store.Start(auth.Actor(r), session.Start{Agent: agents.Tour})
	if err != nil {
		return err
	}
	conversation, err := c.Store.Conversation(summary.ID, auth.Actor(r))
	if err != nil {
		return err
	}
	if err := beginTour(conversation); err != nil {
		return errors.Join(err, conversation.Delete())
	}
	return route.WriteJSON(w, http.StatusOK, summary)
}

func beginTour(conversation *session.Conversation) error {
	tour := harness.Tour()
	if err := conversation.Rename("Scripted tour"); err != nil {
		return err
	}
	if _, err := conversation.PutFile(tour.Path, bytes.NewReader(tour.Sample), ""); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(tour.Contracts)) {
		if _, err := conversation.PutFile(path, strings.NewReader(tour.Contracts[path]), ""); err != nil {
			return err
		}
	}
	return conversation.Do(loop.Command{Type: "send", ID: "tour", Text: tour.Question + " " + tour.ReviewQuestion, Files: []string{tour.Path}})
}
