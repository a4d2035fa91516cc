package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestLanguageFollowsTheHeader(t *testing.T) {
	for header, want := range map[string]string{
		"": "en", "de": "de", "de-CH,de;q=0.9,en;q=0.8": "de", "en-GB,de;q=0.5": "en",
		"fr,de;q=0.7": "de", "ja": "en", "de;q=0,en": "en", ";;=,*": "en",
	} {
		if got := Language(With(t.Context(), header)); got != want {
			t.Errorf("%q gives %s", header, got)
		}
	}
}

func TestFormats(t *testing.T) {
	day := time.Date(2026, time.March, 3, 9, 5, 0, 0, time.UTC)
	for header, want := range map[string]string{
		"en": "12,345|999 B|1.5 kB|1.0 MB|12 MB|3 Mar 2026, 09:05 UTC|a file in x|1,200 files in x|100%",
		"de": "12.345|999 B|1,5 kB|1,0 MB|12 MB|3. März 2026, 09:05 UTC|a file in x|1.200 files in x|100%",
	} {
		ctx := With(t.Context(), header)
		got := strings.Join([]string{
			Number(ctx, 12345), Size(ctx, 999), Size(ctx, 1500), Size(ctx, 999_600), Size(ctx, 12_000_000), Time(ctx, day),
			N(ctx, 1, "a file in %s", "%d files in %s", "x"), N(ctx, 1200, "a file in %s", "%d files in %s", "x"), T(ctx, "100%"),
		}, "|")
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestEveryTextHasGerman(t *testing.T) {
	texts := literalsIn(t, "..")
	if len(texts) < 100 {
		t.Fatalf("found only %d texts", len(texts))
	}
	for text, file := range texts {
		if !slices.ContainsFunc(german, func(words map[string]string) bool { return words[text] != "" }) {
			t.Errorf("%s: no German for %q", file, text)
		}
	}
}

func TestGermanTakesTheSameArgumentsAndAgreesWithItself(t *testing.T) {
	kinds := func(text string) (letters []byte) {
		for _, found := range verb.FindAllString(text, -1) {
			letters = append(letters, found[len(found)-1])
		}
		slices.Sort(letters)
		return letters
	}
	ctx := With(t.Context(), "de")
	for _, words := range german {
		for english, text := range words {
			if !slices.Equal(kinds(english), kinds(text)) {
				t.Errorf("%q and %q differ in their arguments", english, text)
			}
			if shown := T(ctx, english); shown != text {
				t.Errorf("%q is both %q and %q", english, shown, text)
			}
		}
	}
}

// literalsIn maps the texts that are given to T and N to a file that does so.
func literalsIn(t *testing.T, root string) map[string]string {
	return stringsIn(t, root, textArguments)
}

// stringsIn maps the string literals that pick finds, outside tests and this package's tables, to a file that has them.
func stringsIn(t *testing.T, root string, pick func(ast.Node) []ast.Expr) map[string]string {
	texts := map[string]string{}
	err := filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.HasPrefix(filepath.Base(path), "de_") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			for _, argument := range pick(node) {
				if literal, ok := argument.(*ast.BasicLit); ok {
					text, _ := strconv.Unquote(literal.Value)
					texts[text] = path
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func textArguments(node ast.Node) []ast.Expr {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	if from, ok := function.X.(*ast.Ident); !ok || from.Name != "i18n" {
		return nil
	}
	switch function.Sel.Name {
	case "T":
		return call.Args[1:2]
	case "N":
		return call.Args[2:4]
	}
	return nil
}
