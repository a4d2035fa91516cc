package i18n

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEveryTranslatedErrorIsStillMade(t *testing.T) {
	everything := func(node ast.Node) []ast.Expr {
		if literal, ok := node.(*ast.BasicLit); ok {
			return []ast.Expr{literal}
		}
		if sum, ok := node.(*ast.BinaryExpr); ok { // a long text is broken over two lines
			first, _ := sum.X.(*ast.BasicLit)
			second, _ := sum.Y.(*ast.BasicLit)
			if first != nil && second != nil {
				return []ast.Expr{&ast.BasicLit{Value: strings.TrimSuffix(first.Value, `"`) + strings.TrimPrefix(second.Value, `"`)}}
			}
		}
		return nil
	}
	inSource := map[string]bool{}
	for text := range stringsIn(t, "../..", everything) {
		inSource[strings.TrimSpace(strings.TrimSuffix(text, " %s"))] = true // a last %s is further sentences
	}
	for _, table := range []map[string]string{germanErrors, germanValues} {
		for english := range table {
			if !inSource[english] {
				t.Errorf("the source no longer has %q: change or remove its line in de_errors.go", english)
			}
		}
	}
}

func TestEachErrorGetsItsOwnTranslation(t *testing.T) {
	ctx := With(t.Context(), "de")
	filled := func(format string) string {
		n := 0
		return verb.ReplaceAllStringFunc(format, func(string) string { n++; return fmt.Sprint("$", n, "%d") })
	}
	for english, text := range germanErrors {
		if !slices.Equal(verb.FindAllString(english, -1), verb.FindAllString(text, -1)) {
			t.Fatalf("%q and %q differ in their verbs", english, text)
		}
		if got := Error(ctx, filled(english)); got != filled(text) {
			t.Errorf("%q became %q", english, got)
		}
	}
}

func TestErrorsOfSeveralSentences(t *testing.T) {
	for english, want := range map[string]string{
		"The run has reached its limit of 1,000 model calls. Send a message to go on.": "Der Lauf hat seine Grenze erreicht, bei 1.000 Modellaufrufen. " +
			"Senden Sie eine Nachricht, um fortzufahren.",
		`The server at a is overloaded. The server said: "No. Later."`: "Der Server unter a ist überlastet. Der Server meldet: „No. Later.“",
		"The workspace has no file /17. April.txt.":                    "Im Arbeitsbereich gibt es keine Datei /17. April.txt.",
		"A novel error.": "A novel error.",
	} {
		if got := Error(With(t.Context(), "de"), english); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
		if got := Error(t.Context(), english); got != english {
			t.Errorf("in English: %s", got)
		}
	}
}

func TestTimesAreInTheReadersZone(t *testing.T) {
	moment := time.Date(2026, time.June, 30, 23, 5, 0, 0, time.UTC)
	for zone, want := range map[string]string{
		"Europe/Berlin": "1 Jul 2026, 01:05 CEST", "America/Denver": "30 Jun 2026, 17:05 MDT",
		"": "30 Jun 2026, 23:05 UTC", "Local": "30 Jun 2026, 23:05 UTC", "Nowhere/Land": "30 Jun 2026, 23:05 UTC",
	} {
		ctx := WithZone(t.Context(), zone)
		if got := Time(ctx, moment); got != want || Day(ctx, moment) != "30 Jun 2026" {
			t.Errorf("%q: %s on %s", zone, got, Day(ctx, moment))
		}
	}
}
