package ui

import "context"

// Viewer is who a page is for. It decides what is offered; the routes decide what is allowed.
type Viewer struct {
	Name  string
	Admin bool
}

type viewerKey struct{}

// WithViewer sets who the pages that are rendered with the context are for.
func WithViewer(ctx context.Context, viewer Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

// Who is the zero Viewer where none is set.
func Who(ctx context.Context) Viewer {
	viewer, _ := ctx.Value(viewerKey{}).(Viewer)
	return viewer
}
