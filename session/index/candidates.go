package index

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	// A lookup that matches commonBlocks or more is common. Its count is estimated, and it is read only as far as there is time.
	commonBlocks = 3000
	// Words related to one that has enoughBlocks itself are not looked up.
	enoughBlocks = 1000
	// maxPostings bounds the time of a search: it is how many matches of its common words are read from one index.
	maxPostings    = 70_000
	phrasePostings = 500
)

// view is one index's part in a search.
type view struct {
	*Files
	blocks    int64 // of the whole index
	languages []*language
	status    Status             // within the scope
	from, to  string             // the scope's bounds
	whole     bool               // it has all files
	matches   map[string][]int64 // by expression, of the lookups that are not common
}

func (x *Files) viewOf(c *conn, within scope) *view {
	v := &view{Files: x, matches: map[string][]int64{}, blocks: c.number("SELECT blocks FROM totals")}
	v.from, v.to = within.bounds(c)
	v.whole = c.number("SELECT (SELECT min(path) FROM files) >= ? AND (SELECT max(path) FROM files) < ?", v.from, v.to) > 0
	if v.whole {
		v.status = c.status()
	} else {
		const sql = "SELECT sum(pending), sum(unread) FROM files INDEXED BY lacking WHERE (pending OR unread) AND path >= ? AND path < ?"
		for row := range c.rows(sql, v.from, v.to) {
			v.status = Status{Pending: row.ColumnInt(0), Unread: row.ColumnInt(1)}
		}
		if c.number("SELECT EXISTS (SELECT 1 FROM files WHERE path >= ? AND path < ?)", v.from, v.to) == 0 {
			v.blocks = 0
		}
	}
	for row := range c.rows("SELECT code FROM languages") {
		v.languages = append(v.languages, languageNamed(row.ColumnText(0)))
	}
	return v
}

// count adds this index's matches to a lookup's, and keeps them unless they are common.
func (v *view) count(c *conn, l *lookup) {
	if l.expression == "" {
		return
	}
	ids := slices.Collect(c.ids("SELECT rowid FROM words(?) LIMIT ?", l.expression, commonBlocks))
	if len(ids) < commonBlocks {
		v.matches[l.expression], l.blocks = ids, l.blocks+int64(len(ids))
		return
	}
	// How densely it stands in the oldest and in the newest files says how often it does in between.
	density := float64(commonBlocks) / float64(c.blocksWithin(0, ids[len(ids)-1]))
	if !strings.Contains(l.expression, "*") { // to look a prefix up costs as much as to read all its matches
		last := c.number("SELECT rowid FROM words(?) ORDER BY rowid DESC LIMIT 1 OFFSET ?", l.expression, commonBlocks/10)
		density = math.Sqrt(density * (commonBlocks / 10) / float64(c.blocksWithin(last, math.MaxInt64)))
	}
	l.blocks += max(int64(min(density, 1)*float64(v.blocks)), commonBlocks)
}

// blocksWithin is about how many blocks have ids from first to last, and at least 1.
func (c *conn) blocksWithin(first, last int64) int64 {
	const sql = "SELECT sum(blocks) FROM files INDEXED BY sizes WHERE id >= ? AND id < ?"
	ordinal := func(id int64) int64 { return id - firstBlock(fileOf(id)) }
	n := c.number(sql, fileOf(first), fileOf(last)) - ordinal(first)
	if last < math.MaxInt64 {
		n += ordinal(last)
	}
	return max(n, 1)
}

// candidate is a block, with the worth of the words that it has.
type candidate struct {
	id    int64
	worth float64
}

// compare puts the better first. Of equals it prefers the earlier in its file, so that many files have their turn, and then the newer.
func (a candidate) compare(b candidate) int {
	if a.worth != b.worth {
		return cmp.Compare(b.worth, a.worth)
	}
	return cmp.Or(cmp.Compare(a.id-firstBlock(fileOf(a.id)), b.id-firstBlock(fileOf(b.id))), cmp.Compare(b.id, a.id))
}

// candidates returns the n best blocks within the scope. It reads the rarest lookups first, and the commonest not at all.
func (v *view) candidates(c *conn, q *query, n int) []candidate {
	first, last, admits := v.reach(c)
	var all, spare []candidate // by id
	read := func(expression string, worth float64, limit int) (rows int) {
		merged, rest := spare[:0], all
		ids := c.ids("SELECT rowid FROM words(?) WHERE rowid BETWEEN ? AND ?", expression, first, last)
		if kept, known := v.matches[expression]; known {
			ids = slices.Values(kept)
		}
		for id := range ids {
			for len(rest) > 0 && rest[0].id < id {
				merged, rest = append(merged, rest[0]), rest[1:]
			}
			if len(rest) > 0 && rest[0].id == id {
				rest[0].worth += worth
			} else if admits(fileOf(id)) {
				merged = append(merged, candidate{id, worth})
			}
			if rows++; rows >= limit && len(merged) >= n {
				break
			}
		}
		merged = append(merged, rest...)
		all, spare = merged, all
		return rows
	}
	for _, p := range q.phrases {
		read(q.expressionOf(p), q.worth(), phrasePostings)
	}
	left := maxPostings
	for _, l := range q.lookups() {
		if len(all) < n || l.blocks < commonBlocks || left > 0 && (l.blocks < v.blocks/3 || first == firstBlock(fileOf(last))) {
			left -= read(l.expression, l.worth, max(left, commonBlocks))
		}
	}
	return best(all, n)
}

// lookups are those that match anything, the rarest first. Their worth adds up.
func (q *query) lookups() (all []lookup) {
	for _, t := range q.terms {
		exact, label := t.exact, t.label
		if t.related.blocks > exact.blocks && t.related.blocks < commonBlocks {
			exact.worth -= t.related.worth // the word itself is among the related ones
			all = append(all, t.related)
		}
		label.worth *= nameShare
		all = append(all, exact, label)
	}
	slices.SortStableFunc(all, func(a, b lookup) int { return cmp.Compare(a.blocks, b.blocks) })
	return slices.DeleteFunc(all, func(l lookup) bool { return l.blocks == 0 })
}

// reach gives the first and the last id that a block within the scope may have, and tells the files that are within it.
func (v *view) reach(c *conn) (first, last int64, admits func(file int64) bool) {
	ids := map[int64]bool{}
	if v.whole {
		for row := range c.rows("SELECT id FROM stale") {
			ids[row.ColumnInt64(0)] = true
		}
		return 0, math.MaxInt64, func(file int64) bool { return !ids[file] }
	}
	first = math.MaxInt64
	for row := range c.rows("SELECT id FROM files WHERE path >= ? AND path < ?", v.from, v.to) {
		id := row.ColumnInt64(0)
		ids[id], first, last = true, min(first, firstBlock(id)), max(last, lastBlock(id))
	}
	return first, last, func(file int64) bool { return ids[file] }
}

// best sorts no more than it has to.
func best(all []candidate, n int) (kept []candidate) {
	var worst *candidate
	for _, c := range all {
		if worst != nil && c.compare(*worst) > 0 {
			continue
		}
		if kept = append(kept, c); len(kept) == 2*n {
			slices.SortFunc(kept, candidate.compare)
			kept, worst = kept[:n], new(kept[n-1])
		}
	}
	slices.SortFunc(kept, candidate.compare)
	return kept[:min(len(kept), n)]
}
