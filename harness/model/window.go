package model

import (
	"context"
	"fmt"
)

const (
	// MinWindow is the smallest context window, in tokens, in which the built-in tools leave room for any work.
	MinWindow = 6000
	// UsualWindow is assumed of a model whose window is unknown, and asked of a server that leaves the choice to us.
	UsualWindow = 32_768
)

// Sizer is a Client that has a better way to its model's window than the model list.
type Sizer interface {
	Size(ctx context.Context) (Info, error)
}

// Size asks the provider for the named model's window.
func Size(ctx context.Context, client Client, name string) (Info, error) {
	if sizer, ok := client.(Sizer); ok {
		return sizer.Size(ctx)
	}
	infos, err := client.List(ctx)
	if err != nil {
		return Info{}, err
	}
	for _, info := range infos {
		if info.Name == name {
			return info, nil
		}
	}
	if len(infos) == 1 { // llama.cpp serves its one model under any name
		return infos[0], nil
	}
	return Info{}, nil
}

// WindowTooSmall says what to do about a window in which no work fits.
func WindowTooSmall(window int) string {
	return fmt.Sprintf("The model's context window of %d tokens is too small for the tools and any work. "+
		"Give it 32,768, or at least 8,192: in LM Studio load the model with a larger context length, "+
		"and start llama.cpp with a larger -c. Otherwise choose another model.", window)
}
