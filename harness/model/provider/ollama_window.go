package provider

import (
	"cmp"
	"context"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/werkbank/werkbank/harness/model"
)

// leastChoice is the smallest window that is worth choosing.
const leastChoice = 8192

// window is the num_ctx of every request. It is chosen once, since a change makes Ollama load the model again.
type window struct {
	endpoint   *Endpoint
	name       string
	configured int
	chosen     atomic.Int64
}

func (w *window) get(ctx context.Context) (int, error) {
	if w.chosen.Load() == 0 {
		tokens, err := w.choose(ctx)
		if err != nil {
			return 0, err
		}
		if tokens < model.MinWindow { // it is not kept, so that another model under this name is noticed
			return tokens, nil
		}
		w.chosen.CompareAndSwap(0, int64(tokens))
	}
	return int(w.chosen.Load()), nil
}

// halve makes a window that the machine has no memory for smaller, and reports whether it could. A configured one stays.
func (w *window) halve(tried int) bool {
	if w.configured > 0 || tried <= leastChoice {
		return false
	}
	w.chosen.CompareAndSwap(int64(tried), int64(max(tried/2, leastChoice)))
	return true
}

type description struct {
	Parameters string         `json:"parameters"` // the Modelfile's, one to a line
	Info       map[string]any `json:"model_info"`
	RemoteHost string         `json:"remote_host"`
}

// choose takes what the person has set, here or in Ollama, or else the usual window; never more than the model supports.
func (w *window) choose(ctx context.Context) (int, error) {
	if w.name == "" {
		return 0, errNoName
	}
	var shown description
	if err := w.endpoint.Post(ctx, "api/show", map[string]string{"model": w.name}, &shown); err != nil {
		return 0, err
	}
	largest := shown.largestWindow()
	wanted := cmp.Or(w.configured, shown.modelfileWindow())
	inCloud := shown.RemoteHost != "" || strings.HasSuffix(w.name, "cloud")
	switch {
	case wanted == 0 && inCloud:
		wanted = cmp.Or(largest, model.UsualWindow)
	case wanted == 0:
		wanted = max(w.loaded(ctx), model.UsualWindow)
	}
	return min(wanted, cmp.Or(largest, wanted)), nil
}

// largestWindow is under a key that begins with the model's architecture, such as qwen3.context_length.
func (d *description) largestWindow() (tokens int) {
	for key, value := range d.Info {
		_, field, _ := strings.Cut(key, ".")
		if count, ok := value.(float64); ok && field == "context_length" {
			tokens = max(tokens, int(count))
		}
	}
	return tokens
}

// modelfileWindow is the model's own num_ctx, if it has one that is large enough to work in.
func (d *description) modelfileWindow() int {
	for line := range strings.Lines(d.Parameters) {
		value, found := strings.CutPrefix(line, "num_ctx")
		tokens, err := strconv.Atoi(strings.TrimSpace(value))
		if found && err == nil && tokens >= leastChoice {
			return tokens
		}
	}
	return 0
}

// loaded is the window with which the model is in memory, or 0.
func (w *window) loaded(ctx context.Context) int {
	var running modelList
	_ = w.endpoint.Get(ctx, "api/ps", &running) // without it the usual window is chosen
	for _, entry := range running.Models {
		if entry.Name == w.name || entry.Name == w.name+":latest" {
			return entry.ContextLength
		}
	}
	return 0
}
