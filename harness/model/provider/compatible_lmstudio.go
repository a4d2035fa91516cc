package provider

import (
	"context"

	"github.com/werkbank/werkbank/harness/model"
)

// lmStudioList is LM Studio's own model list: Models from version 0.4 on, and Data before.
type lmStudioList struct {
	Models []struct {
		Key       string `json:"key"`
		Largest   int    `json:"max_context_length"`
		Instances []struct {
			ID     string `json:"id"`
			Config struct {
				Loaded int `json:"context_length"`
			} `json:"config"`
		} `json:"loaded_instances"`
	} `json:"models"`
	Data []struct {
		ID      string `json:"id"`
		Largest int    `json:"max_context_length"`
		Loaded  int    `json:"loaded_context_length"`
	} `json:"data"`
}

// sizeInLMStudio finds the window with which LM Studio has loaded a model. On any other server it finds none.
func sizeInLMStudio(ctx context.Context, root *endpoint, name string) model.Info {
	for _, path := range []string{"api/v1/models", "api/v0/models"} {
		var list lmStudioList
		if root.get(ctx, path, &list) != nil {
			continue
		}
		switch loaded, largest := list.windows(name); {
		case loaded > 0:
			return model.Info{Name: name, ContextWindow: loaded}
		case largest > 0: // the first request loads it, usually with far less than it supports
			return model.Info{Name: name, ContextWindow: min(largest, model.UsualWindow), Provisional: true}
		}
	}
	return model.Info{}
}

func (l *lmStudioList) windows(name string) (loaded, largest int) {
	for _, entry := range l.Data {
		if entry.ID == name {
			return entry.Loaded, entry.Largest
		}
	}
	for _, entry := range l.Models {
		for _, instance := range entry.Instances {
			if instance.ID == name {
				return instance.Config.Loaded, entry.Largest
			}
		}
		if entry.Key == name {
			largest = entry.Largest
		}
	}
	return 0, largest
}
