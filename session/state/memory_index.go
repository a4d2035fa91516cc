package state

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/werkbank/werkbank/harness/recall"
	"github.com/werkbank/werkbank/harness/text"
)

// index is SQLite's FTS5 over the memories' requests. It lives in memory, and takes a space in when that is first searched.
// Each space has a table of its own, so that no other can show in its results or sway their order.
type index struct {
	db     *sqlite3.Conn
	tables map[string]string // by space
}

func (x *index) has(space string) bool { return x.tables[space] != "" }

func (x *index) close() {
	_ = x.db.Close() // it holds nothing to be saved, and may be nil
	*x = index{}
}

func (x *index) add(space string, all []recall.Memory) (err error) {
	if x.db == nil {
		if x.db, err = sqlite3.Open(":memory:"); err != nil {
			return err
		}
		if x.tables, err = map[string]string{}, fts5.Register(x.db); err != nil {
			return err
		}
	}
	x.tables[space] = fmt.Sprint("space", len(x.tables))
	err = x.db.Exec("BEGIN; CREATE VIRTUAL TABLE " + x.tables[space] +
		" USING fts5(id UNINDEXED, kind UNINDEXED, words, tokenize = 'porter unicode61 remove_diacritics 2')")
	for _, memory := range slices.Backward(all) {
		err = errors.Join(err, x.insert(&memory))
	}
	return errors.Join(err, x.db.Exec("COMMIT"))
}

func (x *index) insert(m *recall.Memory) error {
	return x.run("INSERT INTO "+x.tables[m.Space]+" VALUES (?, ?, ?)", nil, m.ID, m.Kind, strings.Join(terms(m.Request), " "))
}

// update takes a memory out, and puts what it becomes in, unless that is nil.
func (x *index) update(space, id string, becomes *recall.Memory) error {
	if !x.has(space) {
		return nil
	}
	if err := x.run("DELETE FROM "+x.tables[space]+" WHERE id = ?", nil, id); err != nil || becomes == nil {
		return err
	}
	return x.insert(becomes)
}

const (
	maxTerms = 200
	// A match that scores less than this share of the best one is left out.
	leastShare = 0.3
)

// search ranks by BM25, and of equals puts the latest first.
func (x *index) search(space, kind, request string, n int) (ids []string, err error) {
	var wanted []string
	for _, term := range terms(text.Head(request, MaxMemoryBytes)) {
		if len(wanted) < maxTerms && !slices.Contains(wanted, term) {
			wanted = append(wanted, term)
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	var best float64 // scores are negative, and lower is better
	query := fmt.Sprintf("SELECT id, rank FROM %s WHERE words MATCH ? AND kind = ? ORDER BY rank, rowid DESC LIMIT %d", x.tables[space], n)
	err = x.run(query, func(row *sqlite3.Stmt) {
		best = min(best, row.ColumnFloat(1))
		if row.ColumnFloat(1) <= best*leastShare {
			ids = append(ids, row.ColumnText(0))
		}
	}, `"`+strings.Join(wanted, `" OR "`)+`"`, kind) // a term holds no quote
	return ids, err
}

func (x *index) run(sql string, each func(*sqlite3.Stmt), values ...string) error {
	statement, _, err := x.db.Prepare(sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	for i, value := range values {
		if err := statement.BindText(i+1, value); err != nil {
			return err
		}
	}
	for statement.Step() {
		each(statement)
	}
	return statement.Err()
}

var (
	// All jobs of one agent share the names of their inputs.
	fieldName = regexp.MustCompile(`"[\w-]+"\s*:`)
	// Words that say nothing of a request's subject, in the page's languages, and those of the note on its files.
	commonWords = strings.Fields(`a an and are as at be by can could do does for from has have how i in is it me my of on or our
		please s that the this to us was we what which will with would you your attached uploads
		aber als am an auf aus bei bitte das dem den der des die diese ein eine einem einen einer es für hat ich im
		ist mir mit oder sie sind und uns vom von was wie wir zu zum zur`)
)

// Findable reports whether a search could ever match a request.
func Findable(request string) bool { return len(terms(request)) > 0 }

// terms are the words of a request that say something of its subject.
func terms(request string) (all []string) {
	request = fieldName.ReplaceAllString(request, " ")
	for start, end := range text.Words(request) {
		if word := text.FoldWord(request[start:end]); !slices.Contains(commonWords, word) {
			all = append(all, word)
		}
	}
	return all
}
