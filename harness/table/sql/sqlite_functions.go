package sql

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/stats"
)

const pure = sqlite3.DETERMINISTIC | sqlite3.INNOCUOUS

// addFunctions adds statistics, and replaces the functions that know only ASCII or let rounding errors show.
// The binding's own Unicode functions would not do: they turn NULL into a value.
func addFunctions(db *sqlite3.Conn) error {
	return errors.Join(
		stats.Register(db),
		db.CreateFunction("lower", 1, pure, mapText(strings.ToLower)),
		db.CreateFunction("upper", 1, pure, mapText(strings.ToUpper)),
		db.CreateFunction("like", 2, pure, like),
		db.CreateFunction("like", 3, pure, like),
		db.CreateFunction("split_part", 3, pure, splitPart),
		addDecimals(db),
		addChecks(db),
		addCollations(db),
	)
}

func mapText(change func(string) string) sqlite3.ScalarFunction {
	return func(ctx sqlite3.Context, args ...sqlite3.Value) {
		if args[0].Type() != sqlite3.NULL {
			ctx.ResultText(change(args[0].Text()))
		}
	}
}

// splitPart takes a text, a separator, and the number of a part: from 1, or from -1 for the last.
func splitPart(ctx sqlite3.Context, args ...sqlite3.Value) {
	if slices.ContainsFunc(args, func(v sqlite3.Value) bool { return v.Type() == sqlite3.NULL }) {
		return
	}
	parts := []string{args[0].Text()}
	if separator := args[1].Text(); separator != "" {
		parts = strings.Split(parts[0], separator)
	}
	at := args[2].Int()
	if at < 0 {
		at += len(parts) + 1
	}
	switch {
	case args[2].Int() == 0:
		ctx.ResultError(errors.New("split_part counts from 1"))
	case at < 1 || at > len(parts):
		ctx.ResultText("")
	default:
		ctx.ResultText(parts[at-1])
	}
}

func like(ctx sqlite3.Context, args ...sqlite3.Value) {
	escape := rune(-1)
	for i, arg := range args {
		if arg.Type() == sqlite3.NULL {
			return
		} else if i == 2 {
			escape, _ = utf8.DecodeRuneInString(strings.ToLower(arg.Text()))
		}
	}
	ctx.ResultBool(matchesLike(strings.ToLower(args[0].Text()), strings.ToLower(args[1].Text()), escape))
}

// matchesLike goes back only to the last %, which is enough and keeps the time polynomial.
func matchesLike(pattern, s string, escape rune) bool {
	var retryPattern, retry string
	for canRetry := false; pattern != "" || s != ""; {
		want, size := utf8.DecodeRuneInString(pattern)
		escaped := want == escape
		if escaped {
			pattern = pattern[size:]
			want, size = utf8.DecodeRuneInString(pattern)
		}
		got, length := utf8.DecodeRuneInString(s)
		switch {
		case want == '%' && !escaped:
			pattern = pattern[size:]
			retryPattern, retry, canRetry = pattern, s, true
		case size > 0 && length > 0 && (want == got || want == '_' && !escaped):
			pattern, s = pattern[size:], s[length:]
		case canRetry && retry != "":
			_, length = utf8.DecodeRuneInString(retry)
			retry = retry[length:]
			pattern, s = retryPattern, retry
		default:
			return false
		}
	}
	return true
}
