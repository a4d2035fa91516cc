package index

import (
	"cmp"
	"math"
	"slices"
)

const (
	// A lookup that matches commonBlocks or more is common. Its count is kept, and it is read only as far as there is time.
	commonBlocks = 3000
	maxCommon    = 10_000
	// maxPostings bounds the time of a search: it is how many matches of all its words are read from one index.
	maxPostings    = 120_000
	phrasePostings = 2000
)

// commonCounts are the counts of common lookups, from a time at which the index had about as many blocks as now.
type commonCounts struct {
	blocks int64
	counts map[string]int64
}

// view is one index's part in a search.
type view struct {
	*Files
	blocks    int64 // of the whole index
	languages []*language
	status    Status // within the scope
	from, to  string // the scope's bounds
	whole     bool   // it has all files
}

func (x *Files) viewOf(c *conn, within scope) *view {
	v := &view{Files: x, blocks: c.number("SELECT blocks FROM totals")}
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

// count adds this index's matches to a lookup's.
func (v *view) count(c *conn, l *lookup) {
	if l.expression == "" {
		return
	}
	v.mu.Lock()
	if kept := &v.common; max(kept.blocks-v.blocks, v.blocks-kept.blocks) > v.blocks/20 || len(kept.counts) > maxCommon {
		*kept = commonCounts{v.blocks, map[string]int64{}}
	}
	n, known := v.common.counts[l.expression]
	v.mu.Unlock()
	if !known {
		n = c.number("SELECT count(*) FROM words(?)", l.expression)
	}
	if l.blocks += n; !known && n >= commonBlocks {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.common.counts[l.expression] = n
	}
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
		for row := range c.rows("SELECT rowid FROM words(?) WHERE rowid BETWEEN ? AND ?", expression, first, last) {
			id := row.ColumnInt64(0)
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
		if t.related.blocks > exact.blocks && t.related.blocks < 4*commonBlocks {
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
