package index

import (
	"context"
	"strings"
)

// wordsSchema is a table from tokens, which are made in Go and parted by spaces, to rows.
// It keeps no text, so a row is taken out by naming all its tokens again.
//
// traces says that tokens of rows that were taken out in haste may still be in the file.
const wordsSchema = `
CREATE VIRTUAL TABLE words USING fts5(tokens, content = '', columnsize = 0, tokenize = "ascii tokenchars '@<'");
INSERT INTO words (words, rank) VALUES ('hashsize', 8000000), ('automerge', 8);
CREATE VIRTUAL TABLE occurrences USING fts5vocab(words, instance);
CREATE TABLE traces (present INTEGER PRIMARY KEY);
`

func (c *conn) addTokens(row int64, tokens string) {
	c.exec("INSERT INTO words (rowid, tokens) VALUES (?, ?)", row, tokens)
}

func (c *conn) removeTokens(row int64, tokens string) {
	c.exec("INSERT INTO words (words, rowid, tokens) VALUES ('delete', ?, ?)", row, tokens)
}

// beginRemoving chooses how removeTokens works, by how many of all rows are to go. It overwrites the tokens of a few in place.
// That is slow, so many are only noted as removed, and the next scrub writes the table anew.
func (c *conn) beginRemoving(rows, of int64) {
	inPlace := rows <= max(of/500, 20)
	c.exec("INSERT INTO words (words, rank) VALUES ('secure-delete', ?)", inPlace)
	if !inPlace {
		c.exec("INSERT OR IGNORE INTO traces VALUES (1)")
	}
}

// scrub leaves nothing in the files of what has been deleted.
func (d *database) scrub(ctx context.Context) error {
	err := d.write(ctx, func(c *conn) error {
		if c.number("SELECT count(*) FROM traces") > 0 {
			c.script("INSERT INTO words (words) VALUES ('optimize'); DELETE FROM traces")
		} else {
			c.renewPageKeys()
		}
		return nil
	})
	if err != nil {
		return err
	}
	return d.checkpoint(ctx)
}

// renewPageKeys makes up for a gap in FTS5's secure-delete. Each page of tokens is filed under the start of its first token,
// and stays so when that is removed. The next token that is left is as good a key: none lies between the two.
func (c *conn) renewPageKeys() {
	type change struct {
		segment  int64
		old, key string
	}
	var changes []change
	for page := range c.rows("SELECT segid, term FROM words_idx WHERE length(term) > 1") {
		old := page.ColumnText(1) // its first byte names the index, of which there is one
		next := "\xff"
		for row := range c.rows("SELECT term FROM occurrences WHERE term >= ? LIMIT 1", old[1:]) {
			next = row.ColumnText(0)
		}
		if !strings.HasPrefix(next, old[1:]) {
			changes = append(changes, change{page.ColumnInt64(0), old, old[:1] + next})
		}
	}
	for _, page := range changes {
		c.exec("UPDATE words_idx SET term = CAST(? AS BLOB) WHERE segid = ? AND term = CAST(? AS BLOB)", page.key, page.segment, page.old)
	}
}
