package index

import (
	"context"
	"math"
	"slices"
	"strings"
)

// The blocks of a text that is no longer present are passed over by a search, and taken out later, in one of two ways.
// In haste, their tokens are only noted as removed, and traces says that they may still be in the file. In place, they are
// overwritten, which takes about as long for one block as it takes to write the tokens of blocksPerInPlace blocks anew.
const (
	blocksPerInPlace = 2000
	leastInPlace     = 20
	// These are the blocks of one transaction.
	inPlaceBatch, hastyBatch = 4, 300
	// Work leaves stale blocks alone while they are few, since a purge that follows can then do without a rewrite.
	blocksPerStale = 20
)

// Scrub leaves no text and no word of any version that is no longer present in the index's files.
func (x *Files) Scrub() error { return x.ScrubAfter(math.MaxInt64) }

// ScrubAfter is Scrub, unless the index has been scrubbed since the event with this seq.
func (x *Files) ScrubAfter(seq uint64) error {
	if !x.db.exists() {
		return nil
	}
	return steadily(func() error { return x.scrub(context.Background(), seq) }, x.db)
}

func (x *Files) scrub(ctx context.Context, after uint64) error {
	var seq, scrubbed uint64
	err := x.current(ctx, func(c *conn) error {
		seq, scrubbed = c.cursor().seq, uint64(c.number("SELECT scrubbed FROM totals"))
		return nil
	})
	if err != nil || scrubbed >= after {
		return err
	}
	stale, present, err := x.staleBlocks(ctx)
	inPlace, words := stale <= max(present/blocksPerInPlace, leastInPlace), lexicon{}
	for more := stale > 0; more && err == nil; {
		err = x.db.write(ctx, func(c *conn) error { more = c.dropStale(words, inPlace); return nil })
	}
	if err != nil {
		return err
	}
	err = x.db.write(ctx, func(c *conn) error {
		if c.hasTraces() {
			c.script("INSERT INTO words (words) VALUES ('optimize'); DELETE FROM traces")
		}
		return nil
	})
	if err == nil {
		err = x.db.checkpoint(ctx)
	}
	if err != nil {
		return err
	}
	return x.db.write(ctx, func(c *conn) error { c.exec("UPDATE totals SET scrubbed = ?", int64(seq)); return nil })
}

func (x *Files) staleBlocks(ctx context.Context) (stale, present int64, err error) {
	err = x.db.read(ctx, func(c *conn) error {
		stale, present = c.number("SELECT sum(blocks) FROM stale"), c.number("SELECT blocks FROM totals")
		return nil
	})
	return stale, present, err
}

// tidy takes out some stale blocks if there are many, and reports whether it has.
func (x *Files) tidy(ctx context.Context, words lexicon) (bool, error) {
	stale, present, err := x.staleBlocks(ctx)
	if err != nil || stale <= present/blocksPerStale {
		return false, err
	}
	return true, x.db.write(ctx, func(c *conn) error { c.dropStale(words, false); return nil })
}

func (c *conn) hasTraces() bool { return c.number("SELECT count(*) FROM traces") > 0 }

// dropStale takes out a batch of blocks, and reports whether more may be left.
func (c *conn) dropStale(words lexicon, inPlace bool) (more bool) {
	batch := hastyBatch
	if inPlace = inPlace && !c.hasTraces(); inPlace {
		batch = inPlaceBatch
	}
	var ids []int64
	var tokens []string
	const sql = "SELECT " + blockColumns + `, b.id, s.path, s.language FROM stale s CROSS JOIN blocks b
		ON b.id BETWEEN s.id << ?1 AND ((s.id + 1) << ?1) - 1 ORDER BY s.id, b.id LIMIT ?2`
	for row := range c.rows(sql, blockBits, batch) {
		ids = append(ids, row.ColumnInt64(5))
		tokens = append(tokens, words.tokens(languageNamed(row.ColumnText(7)), row.ColumnText(6), c.blockAt(row)))
	}
	for _, id := range ids {
		c.exec("DELETE FROM blocks WHERE id = ?", id)
		c.exec("UPDATE stale SET blocks = blocks - 1 WHERE id = ?", fileOf(id))
		c.exec("DELETE FROM stale WHERE id = ? AND blocks = 0", fileOf(id))
	}
	if len(ids) == 0 {
		c.exec("DELETE FROM stale")
		return false
	}
	c.exec("INSERT INTO words (words, rank) VALUES ('secure-delete', ?)", inPlace)
	for i, id := range ids {
		c.exec("INSERT INTO words (words, rowid, tokens) VALUES ('delete', ?, ?)", id, tokens[i])
	}
	if inPlace {
		c.exec("INSERT INTO words (words) VALUES ('flush')")
		c.renewPageKeys(slices.Sorted(strings.FieldsSeq(strings.Join(tokens, " "))))
	} else {
		c.exec("INSERT OR IGNORE INTO traces VALUES (1)")
	}
	return len(ids) == batch
}

// renewPageKeys makes up for a gap in FTS5's secure-delete. Each page of tokens is filed under the start of its first token,
// and stays so when that is removed. The next token that is left is as good a key, since none lies between the two.
func (c *conn) renewPageKeys(removed []string) {
	type page struct {
		segment int64
		key     string // its first byte names the index, of which there is one
	}
	var suspects []page
	for row := range c.rows("SELECT segid, term FROM words_idx WHERE length(term) > 1") {
		p := page{row.ColumnInt64(0), row.ColumnText(1)}
		if at, _ := slices.BinarySearch(removed, p.key[1:]); at < len(removed) && strings.HasPrefix(removed[at], p.key[1:]) {
			suspects = append(suspects, p)
		}
	}
	for _, p := range slices.Backward(suspects) {
		next := ""
		for row := range c.rows("SELECT term FROM occurrences WHERE term >= ? LIMIT 1", p.key[1:]) {
			next = p.key[:1] + row.ColumnText(0)
		}
		values := []any{p.segment, []byte(p.key), []byte(next)}
		switch {
		case strings.HasPrefix(next, p.key):
		case next == "" || c.number("SELECT count(*) FROM words_idx WHERE segid = ? AND term > ? AND term <= ?", values...) > 0:
			c.exec("DELETE FROM words_idx WHERE segid = ? AND term = ?", values[:2]...) // no token is left on it
		default:
			c.exec("UPDATE words_idx SET term = ?3 WHERE segid = ?1 AND term = ?2", values...)
		}
	}
}
