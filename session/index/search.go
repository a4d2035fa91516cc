package index

import (
	"cmp"
	"context"
	"slices"

	"github.com/werkbank/werkbank/harness/event"
	"github.com/werkbank/werkbank/harness/workspace"
)

const (
	defaultHits = 10
	maxHits     = 100
	// A search reads the blocks of one round, and goes on with further rounds while too many of their passages are alike.
	blocksPerRound = 48
	maxRounds      = 5
)

// Search ranks the passages of some indexes as if they were one. It never shows a version that its log no longer has.
// Without a limit it gives 10 hits, and at most 100.
func Search(ctx context.Context, query workspace.Query, in ...*Files) (found workspace.Found, err error) {
	var databases []*database
	for _, x := range in {
		databases = append(databases, x.db)
	}
	err = steadily(func() error {
		s := &search{limit: min(cmp.Or(max(query.Limit, 0), defaultHits), maxHits), found: workspace.Found{Hits: []workspace.Hit{}}}
		err := s.run(ctx, query, in)
		found = s.found
		return err
	}, databases...)
	return found, err
}

type search struct {
	limit int
	views []*view // those that have blocks within the scope
	query *query
	found workspace.Found
}

// origin is the file that a block is from.
type origin struct {
	file     event.File
	text     event.File
	language *language
}

// pick is a candidate of one of the views.
type pick struct {
	candidate
	in *view
}

func (s *search) run(ctx context.Context, asked workspace.Query, in []*Files) error {
	held, err := s.open(ctx, scopeOf(asked.Path), in)
	if err != nil || len(held) == 0 {
		return err
	}
	s.query = newQuery(asked.Words, held)
	if err := s.weigh(ctx); err != nil {
		return err
	}
	var picks []pick
	perRound := max(blocksPerRound, 2*s.limit)
	err = s.each(ctx, func(v *view, c *conn) {
		for _, found := range v.candidates(c, s.query, maxRounds*perRound) {
			picks = append(picks, pick{found, v})
		}
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(picks, func(a, b pick) int { return a.compare(b.candidate) })
	words := lexicons.Get().(lexicon)
	defer lexicons.Put(words)
	ranking := newRanking(s.query, words)
	for round := range slices.Chunk(picks[:min(len(picks), maxRounds*perRound)], perRound) {
		if err := s.load(ctx, round, ranking); err != nil {
			return err
		}
		if s.found.Hits = ranking.hits(s.limit); len(s.found.Hits) == s.limit {
			break
		}
	}
	return nil
}

// open catches up with the logs, and returns the languages of the indexes that have something within the scope.
func (s *search) open(ctx context.Context, within scope, in []*Files) (held []*language, err error) {
	for _, x := range in {
		var v *view
		if err := x.current(ctx, func(c *conn) error { v = x.viewOf(c, within); return nil }); err != nil {
			return nil, err
		}
		s.found.Pending, s.found.Unread = s.found.Pending+v.status.Pending, s.found.Unread+v.status.Unread
		if v.blocks == 0 {
			continue
		}
		s.views = append(s.views, v)
		for _, l := range v.languages {
			if !slices.Contains(held, l) {
				held = append(held, l)
			}
		}
	}
	return held, nil
}

func (s *search) each(ctx context.Context, read func(*view, *conn)) error {
	for _, v := range s.views {
		if err := v.db.read(ctx, func(c *conn) error { read(v, c); return nil }); err != nil {
			return err
		}
	}
	return nil
}

// weigh finds the parts of the query's compounds, and how rare each of its words is in all the indexes together.
func (s *search) weigh(ctx context.Context) (err error) {
	s.query.split(func(expression string) (exists bool) {
		if err == nil {
			err = s.each(ctx, func(_ *view, c *conn) {
				exists = exists || c.number("SELECT EXISTS (SELECT 1 FROM words(?))", expression) > 0
			})
		}
		return exists
	})
	var blocks int64
	err = cmp.Or(err, s.each(ctx, func(v *view, c *conn) {
		blocks += v.blocks
		for _, t := range s.query.terms {
			v.count(c, &t.exact)
			v.count(c, &t.label)
		}
	}))
	for _, t := range s.query.terms {
		if t.exact.blocks >= enoughBlocks {
			t.related.expression = ""
		} else if t.label.blocks < enoughBlocks && t.related.expression != "" {
			t.label = lookup{expression: t.relatedLabel}
		}
	}
	err = cmp.Or(err, s.each(ctx, func(v *view, c *conn) {
		for _, t := range s.query.terms {
			if v.count(c, &t.related); t.related.expression != "" && t.label.expression == t.relatedLabel {
				v.count(c, &t.label)
			}
		}
	}))
	for _, t := range s.query.terms {
		t.weigh(blocks)
	}
	return err
}

// load hands the ranking those of the blocks whose texts are still present.
func (s *search) load(ctx context.Context, picks []pick, into *ranking) error {
	type stored struct {
		block
		file          event.File
		key, language string
	}
	all := make([]stored, len(picks))
	err := s.each(ctx, func(v *view, c *conn) {
		for i, p := range picks {
			if p.in != v {
				continue
			}
			const sql = "SELECT " + blockColumns + ", f.file, f.text, f.language FROM blocks b, files f WHERE b.id = ? AND f.id = ?"
			for row := range c.rows(sql, p.id, fileOf(p.id)) {
				all[i] = stored{block: c.blockAt(row), key: row.ColumnText(6), language: row.ColumnText(7)}
				c.decode(row, 5, &all[i].file)
			}
		}
	})
	origins := map[pick]*origin{} // by the first block of each file
	for i := 0; i < len(all) && err == nil; i++ {
		b, file := all[i], pick{candidate{id: fileOf(picks[i].id)}, picks[i].in}
		if b.key == "" {
			continue
		}
		from, known := origins[file]
		if !known {
			from, err = file.in.originOf(b.file, b.key, languageNamed(b.language))
			origins[file] = from
		}
		if from != nil && slices.Contains(s.query.languages, from.language) { // unless it was indexed since the search began
			into.add(from, b.block)
		}
	}
	return err
}

// originOf is nil for a text that the log has replaced or deleted, be that committed or not.
func (x *Files) originOf(file event.File, key string, l *language) (*origin, error) {
	now, present, err := x.log.Stat(file.Path)
	if err != nil || !present || now.Hash != file.Hash {
		return nil, err
	}
	from, err := x.sourceOf(now)
	if err != nil || from.key() != key {
		return nil, err
	}
	return &origin{now, from.text, l}, nil
}
