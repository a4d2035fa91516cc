package provider

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/werkbank/werkbank/harness/model"
)

// leastChoice is the smallest window that is worth choosing.
const leastChoice = 8192

func (c *ollamaClient) window(ctx context.Context) (int, error) {
	if c.chosenWindow.Load() == 0 {
		tokens, err := c.chooseWindow(ctx)
		if err != nil {
			return 0, err
		}
		if tokens < model.MinWindow { // it is not kept, so that another model under this name is noticed
			return tokens, nil
		}
		c.chosenWindow.CompareAndSwap(0, int64(tokens))
	}
	return int(c.chosenWindow.Load()), nil
}

// halveWindow makes a window that the machine has no memory for smaller, and reports whether it could. A configured one stays.
func (c *ollamaClient) halveWindow(tried int) bool {
	if c.config.Window > 0 || tried <= leastChoice {
		return false
	}
	c.chosenWindow.CompareAndSwap(int64(tried), int64(max(tried/2, leastChoice)))
	return true
}

type ollamaDescription struct {
	Parameters string         `json:"parameters"` // the Modelfile's, one to a line
	Info       map[string]any `json:"model_info"`
	RemoteHost string         `json:"remote_host"`
}

// chooseWindow takes what the person has set, here or in Ollama, or else the usual window; never more than the model supports.
func (c *ollamaClient) chooseWindow(ctx context.Context) (int, error) {
	if c.config.Name == "" {
		return 0, errNoName
	}
	var shown ollamaDescription
	question := &requestBody{}
	question.addField(`{"model":`, c.config.Name)
	question.addText(`}`)
	if err := c.query(ctx, "api/show", question, &shown); err != nil {
		return 0, err
	}
	largest := shown.largestWindow()
	wanted := cmp.Or(c.config.Window, shown.modelfileWindow())
	inCloud := shown.RemoteHost != "" || strings.HasSuffix(c.config.Name, "cloud")
	switch {
	case wanted == 0 && inCloud:
		wanted = cmp.Or(largest, model.UsualWindow)
	case wanted == 0:
		wanted = max(c.loadedWindow(ctx), model.UsualWindow)
	}
	return min(wanted, cmp.Or(largest, wanted)), nil
}

// largestWindow is under a key that begins with the model's architecture, such as qwen3.context_length.
func (d *ollamaDescription) largestWindow() (tokens int) {
	for key, value := range d.Info {
		_, field, _ := strings.Cut(key, ".")
		if count, ok := value.(float64); ok && field == "context_length" {
			tokens = max(tokens, int(count))
		}
	}
	return tokens
}

// modelfileWindow is the model's own num_ctx, if it has one that is large enough to work in.
func (d *ollamaDescription) modelfileWindow() int {
	for line := range strings.Lines(d.Parameters) {
		value, found := strings.CutPrefix(line, "num_ctx")
		tokens, err := strconv.Atoi(strings.TrimSpace(value))
		if found && err == nil && tokens >= leastChoice {
			return tokens
		}
	}
	return 0
}

// loadedWindow is the window with which the model is in memory, or 0.
func (c *ollamaClient) loadedWindow(ctx context.Context) int {
	var running ollamaList
	_ = c.get(ctx, "api/ps", &running) // without it the usual window is chosen
	for _, entry := range running.Models {
		if entry.Name == c.config.Name || entry.Name == c.config.Name+":latest" {
			return entry.ContextLength
		}
	}
	return 0
}
