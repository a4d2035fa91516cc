package server

import (
	"fmt"
	"os"

	"github.com/werkbank/werkbank/harness/tools"
	"github.com/werkbank/werkbank/server/clone"
	"github.com/werkbank/werkbank/server/config"
	"github.com/werkbank/werkbank/session/agents"
	"github.com/werkbank/werkbank/session/state"
)

// openAgents gathers the agents to serve, and all that they may name.
func openAgents(settings config.Serve, named config.Named, registry *config.Models, saved state.Files) (*agents.Store, error) {
	offer, err := describeAgents(settings.AgentSources, named)
	if err != nil {
		return nil, err
	}
	offer.Saved, offer.Models = saved, registry.Usable
	offer.Limits, offer.RequireHuman = settings.RunLimits(), settings.RequireHuman
	offer.AdvancedFactor, offer.StandardFactor = &settings.AdvancedFactor, &settings.StandardFactor
	if offer.Secrets, err = named.RevealSecrets(); err != nil {
		return nil, err
	}
	store, err := agents.Open(offer)
	if err != nil {
		return nil, err
	}
	if err := store.CheckFiles(); err != nil {
		store.Close()
		return nil, err
	}
	return store, nil
}

// describeAgents is the part of the agents' settings that needs no secret and no model.
func describeAgents(from config.AgentSources, named config.Named) (agents.Config, error) {
	offer := agents.Config{
		Saved: state.Folder(from.Data), Folder: from.Agents, Secrets: named.SecretHosts(), Programs: named.Programs,
	}
	if from.Skills == "" {
		return offer, nil
	}
	// A root, so that a link in a skill leads no model out of the folder. It stays open as long as the process.
	root, err := os.OpenRoot(from.Skills)
	if err == nil {
		offer.Skills, err = tools.LoadSkills(root.FS())
	}
	if err != nil {
		return offer, fmt.Errorf("cannot read the skills in %s: %w", from.Skills, err)
	}
	return offer, nil
}

// cloneAgent only reads the data folder, so a server may be running on it.
func cloneAgent(settings config.Clone, named config.Named) error {
	offer, err := describeAgents(settings.AgentSources, named)
	if err != nil {
		return err
	}
	prices, err := settings.Prices(named)
	if err != nil {
		return err
	}
	store, err := agents.Open(offer)
	if err != nil {
		return err
	}
	defer store.Close()
	module, err := clone.New(store, settings.Name, prices)
	if err != nil {
		return err
	}
	if err := module.Write(settings.Dir); err != nil {
		return err
	}
	fmt.Printf("cloned %s into %s; its README.md says how to run it\n", settings.Name, settings.Dir)
	return nil
}
