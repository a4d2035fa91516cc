package sandbox

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestGlobals(t *testing.T) {
	t.Setenv("TZ", "Asia/Tokyo")
	expectOutputs(t, [][2]string{
		{`[typeof fetch, typeof require, typeof process, typeof tools.ask_user].join()`, `undefined,undefined,undefined,undefined`},
		{`const order = []
		  setTimeout(x => order.push(x), 2, "late"); setImmediate(() => order.push("soon")); clearTimeout(setTimeout(() => order.push("never")))
		  queueMicrotask(() => order.push("micro")); order.push("now"); order`, `["now","micro","soon","late"]`},
		{`let ticks = 0; await new Promise(done => { const id = setInterval(() => ++ticks == 3 && done(clearInterval(id))) }); ticks`, `3`},
		{`const before = performance.now(); await new Promise(r => setTimeout(r, 5)); performance.now() - before >= 5`, `true`},
		{`const a = {m: new Map([[1, [new Date(0)]]]), s: new Set([/x/]), b: new Uint8Array([1]), e: new TypeError("t")}; a.a = a
		  const b = structuredClone(a); a.b[0] = 2; a.m.get(1).pop(); [b.a === b, b]`,
			`[true,{"m":Map {1 => ["1970-01-01T00:00:00.000Z"]},"s":Set {/x/},"b":Uint8Array [1],"e":TypeError: t,"a":[Circular]}]`},
		{`try { structuredClone({f() {}}) } catch (e) { e.name }`, `DataCloneError`},
		{`const bytes = new TextEncoder().encode("\uFEFF€😀"), d = new TextDecoder()
		  ;[bytes.length, d.decode(bytes.subarray(0, 7), {stream: true}), d.decode(bytes.subarray(7)), d.decode(), d.decode(new Uint8Array([255])), new TextDecoder("latin1").decode(new Uint8Array([128]))]`,
			`[10,"€","😀","","�","€"]`},
		{`[btoa("é!"), atob("6S E="), new TextEncoder().encode("€").toBase64()]`, `["6SE=","é!","4oKs"]`},
		{`const u = new URL("../b?q=1", "https://example.com/a/c/"); u.searchParams.append("r", "x y"); [u, u.hostname, new URLSearchParams({a: 1})]`,
			`["https://example.com/a/b?q=1&r=x+y","example.com",URLSearchParams {"a" => "1"}]`},
		{`u.port = 8; u.search = "b=%zz+%C3%A9&a=1&b=2"; const found = u.searchParams.getAll("b"); u.searchParams.set("b", "(=)"); u.searchParams.sort(); [found, u.origin, u.search, URL.canParse("x")]`,
			`[["%zz é","2"],"https://example.com:8","?a=1&b=%28%3D%29",false]`},
		{`[Object.groupBy([1, 2, 3], n => n % 2), await Array.fromAsync([tools.echo(), 1]), new Set([1]).union(new Set([2])), [2, 1].toSorted()]`, `[{"0":[2],"1":[1,3]},[{},1],Set {1, 2},[1,2]]`},
		{`[new Date(2024, 0, 1).toISOString(), new Date().getTimezoneOffset()]`, `["2024-01-01T00:00:00.000Z",0]`},
		{`const URL = "mine"; [URL, typeof URLSearchParams]`, `["mine","function"]`},
	})
}

// The expected texts are what Node gives.
func TestLocales(t *testing.T) {
	expectOutputs(t, [][2]string{
		{`1234567.8915.toLocaleString()`, "1,234,567.892"},
		{`1.005.toLocaleString("en", {maximumFractionDigits: 2})`, "1.01"},
		{`(-1234.5).toLocaleString("de", {style: "currency", currency: "EUR"})`, "-1.234,50\u00a0€"},
		{`new Intl.NumberFormat("en-US", {style: "currency", currency: "JPY"}).format(999.5)`, "¥1,000"},
		{`Intl.NumberFormat("en-IN").format(12345678901234567890n)`, "1,23,45,67,89,01,23,45,67,890"},
		{`0.256.toLocaleString("en", {style: "percent", minimumFractionDigits: 1, signDisplay: "always"})`, "+25.6%"},
		{`[999999, 1234, 15e9].toLocaleString("en", {notation: "compact"})`, "1M,1.2K,15B"},
		{`const at = new Date("2024-03-05T23:07:09Z"); at.toLocaleString()`, "3/5/2024, 11:07:09 PM"},
		{`at.toLocaleDateString("de-DE", {weekday: "long", day: "numeric", month: "long", year: "numeric", timeZone: "Europe/Berlin"})`, "Mittwoch, 6. März 2024"},
		{`at.toLocaleString("default", {month: "short"}) + at.toLocaleTimeString("en-GB")`, "Mar23:07:09"},
		{`new Intl.DateTimeFormat("en-US", {dateStyle: "long", timeStyle: "short"}).format(at)`, "March 5, 2024 at 11:07 PM"},
		{`["z", "ä", "B", "a"].sort((a, b) => a.localeCompare(b)).join("")`, "aäBz"},
		{`["z", "ä", "a"].sort(new Intl.Collator("sv").compare).join("")`, "azä"},
		{`["a10", "a2", "a1", "a0b"].sort((a, b) => a.localeCompare(b, undefined, {numeric: true})).join()`, "a0b,a1,a2,a10"},
		{`"a".localeCompare("Á", "en", {sensitivity: "base"})`, "0"},
	})
}

func TestWhatIsUnsupportedThrows(t *testing.T) {
	in := interpreter(t, 0, Limits{})
	for code, part := range map[string]string{
		`1..toLocaleString("en", {style: "unit", unit: "liter"})`:  `style: "unit" is not supported`,
		`1..toLocaleString("en", {roundingIncrement: 5})`:          "roundingIncrement is not supported",
		`1..toLocaleString("de", {notation: "compact"})`:           "compact",
		`1..toLocaleString("en", {style: "currency"})`:             "needs a code",
		`1..toLocaleString("ar-EG")`:                               "Use one of en-US",
		`"a".localeCompare("b", "not a tag")`:                      "is not a locale",
		`new Date().toLocaleString("en", {timeZoneName: "long"})`:  "timeZoneName",
		`new Date().toLocaleString("en", {timeZone: "Mars/Base"})`: "is not a time zone",
		`btoa("€")`: "Latin-1",
		`atob("*")`: "atob",
	} {
		expectError(t, eval(t, in, home, withTools(code)), false, part, "at line 1: "+code)
	}
}

func TestSourceMapsAreNotRead(t *testing.T) {
	// Reading this file would be a syntax error, since it is no source map.
	path := filepath.Join(t.TempDir(), "map")
	if err := os.WriteFile(path, []byte("not a map"), 0o600); err != nil {
		t.Fatal(err)
	}
	comment := "\n//# sourceMappingURL=file://" + filepath.ToSlash(path)
	expectOutputs(t, [][2]string{
		{"1" + comment, "1"},
		{"eval(" + strconv.Quote("2"+comment) + ")", "2"},
		{"Function(" + strconv.Quote("return 3"+comment) + ")()", "3"},
	})
}
