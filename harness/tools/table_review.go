package tools

import (
	"bytes"
	"context"
	"maps"

	"github.com/werkbank/werkbank/harness/child"
	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/harness/review"
	"github.com/werkbank/werkbank/harness/table"
	"github.com/werkbank/werkbank/harness/table/shape"
	"github.com/werkbank/werkbank/harness/tool"
)

// reviewSource is source for a review. Its documents count as read, as far as a call lists its sources.
func (r tableRef) reviewSource(ctx context.Context, env *tool.Env, name, title string, noFile error) (table.Source, error) {
	whole, err := review.Current(ctx, env, title)
	if own, _ := env.Files.List(review.Folder); len(own) > 0 && fault.Is(err, fault.NotFound) { // one of those may be meant
		err = fault.New(fault.NotFound, "%v %v", noFile, err)
	}
	if err != nil {
		return table.Source{}, err
	}
	data, err := whole.Data(r.Sheet)
	if err != nil {
		return table.Source{}, err
	}
	for _, row := range whole.Rows[:min(len(whole.Rows), tool.MaxSources)] {
		for _, path := range row.Paths {
			if file, found, _ := env.Files.Stat(path); found {
				env.Read(file)
			}
		}
	}
	maps.Copy(data.Types, r.Types)
	return table.Source{
		Name: name, Path: review.Folder + whole.Name, Size: int64(len(data.JSON)), Options: shape.Options{Types: data.Types},
		Notes: data.Notes, Content: child.InputFrom(bytes.NewReader(data.JSON)),
	}, nil
}
