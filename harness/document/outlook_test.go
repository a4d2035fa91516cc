package document

import (
	"hash/crc32"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/document/markup"
	"github.com/werkbank/werkbank/harness/event"
)

// properties are those of one storage. A string is Unicode, a narrow is not, and a []byte is binary.
type (
	properties map[property]any
	narrow     string
)

func (all streams) with(folder string, header int, values properties) streams {
	var fixed strings.Builder
	fixed.WriteString(string(make([]byte, header)))
	for id, value := range values {
		switch value := value.(type) {
		case string:
			all[folder+id.entry(typeString)] = wide(value)
		case narrow:
			all[folder+id.entry(typeString8)] = string(value) + "\x00"
		case []byte:
			all[folder+id.entry(typeBinary)] = string(value)
		case int:
			fixed.WriteString(packed(uint16(3), id, uint32(0), int64(value)))
		}
	}
	all[folder+"__properties_version1.0"] = fixed.String()
	return all
}

func outlook(values properties) streams { return streams{}.with("", topHeader, values) }

func offer() streams {
	const enclosed = "__attach_version1.0_#00000001/__substg1.0_3701000D/"
	return outlook(properties{
		propSubject: "Prüfung €", propSubmitted: 133_800_000_000_000_000, propBody: "See the HTML version.",
		propAuthorName: "Büro", propAuthorAddress: "/O=FIRM/CN=OFFICE", propAuthorSMTP: "office@example.com",
		propSenderName: "Desk", propSenderAddress: "desk@example.com",
		propHTML: []byte("<p>Gr\xFC\xDFe</p><table><tr><td>Net<td>5</table>"), propInternetCodePage: 28591,
	}).
		with("__recip_version1.0_#00000000/", childHeader,
			properties{propRecipientType: 1, propName: "Sales, North", propSMTP: "n@example.com"}).
		with("__recip_version1.0_#00000001/", childHeader, properties{propRecipientType: 2, propName: "Legal", propAddress: "/O=FIRM/CN=L"}).
		with("__recip_version1.0_#00000002/", childHeader, properties{propRecipientType: 1, propAddress: "s@example.com"}).
		with("__attach_version1.0_#00000000/", childHeader,
			properties{propFileName: "../März; 5%.csv", propData: []byte(strings.Repeat("a", 5000))}).
		with("__attach_version1.0_#00000001/", childHeader, properties{propName: "Earlier"}).
		with(enclosed, embeddedHeader, properties{propSubject: "Earlier", propBody: "Inner words\r\n"}).
		with(enclosed+"__attach_version1.0_#00000000/", childHeader, properties{propShortFileName: "B.TXT", propData: []byte("two")})
}

func TestOutlookReadsLikeTheSameEmail(t *testing.T) {
	want := read(t, "a.eml", `From: Büro <office@example.com>
Sender: Desk <desk@example.com>
To: "Sales, North" <n@example.com>, s@example.com
Cc: Legal
Date: Mon, 30 Dec 2024 02:40:00 +0000
Subject: Prüfung €
Content-Type: multipart/mixed; boundary=a

--a
Content-Type: text/html

<p>Grüße</p><table><tr><td>Net<td>5</table>
--a
Content-Disposition: attachment; filename="März; 5%.csv"

`+strings.Repeat("a", 5000)+`
--a
Content-Type: message/rfc822

Subject: Earlier
Content-Type: multipart/mixed; boundary=b

--b

Inner words
--b
Content-Disposition: attachment; filename=B.TXT

two
--b--
--a--
`)
	got := read(t, "misnamed.doc", compound(offer()))
	if got.text != want.text || !maps.Equal(got.members, want.members) || len(got.members) != 2 || len(got.Notes) > 0 {
		t.Errorf("got\n%s%q\nwant\n%s", got.text, got.Notes, want.text)
	}
	for _, file := range []event.File{{Path: "/a.MSG"}, {Path: "/a.bin", Kind: "application/vnd.ms-outlook"}} {
		if !unpacks(file) {
			t.Errorf("nobody would wait for the attachments of %+v", file)
		}
	}
}

func TestOutlookCodePages(t *testing.T) {
	for want, values := range map[string]properties{
		"€é": {propBody: narrow("\x80\xE9")},
		"Да": {propBody: narrow("\xC4\xE0"), propCodePage: 1251, propLocale: 0x0409},
		"Ał": {propBody: narrow("A\xB3"), propLocale: 0x0415, propInternetCodePage: 65001},
		"日本": {propBody: narrow("\x93\xFA\x96\x7B"), propInternetCodePage: 50220},
		"Ωμ": {propHTML: []byte("<meta charset=windows-1253>\xD9\xEC")},
	} {
		if got := read(t, "a.msg", compound(outlook(values))).text; got != want+"\n\n" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// literalRTF is the compressed form without any reference but the last.
func literalRTF(rtf string) []byte {
	content, rest := "", rtf
	for ; len(rest) >= 8; rest = rest[8:] {
		content += "\x00" + rest[:8]
	}
	end := (len(rtfDictionary) + len(rtf)) % 4096
	content += packed(uint8(1)<<len(rest), rest, uint8(end>>4), uint8(end<<4))
	return []byte(packed(uint32(len(content)+12), uint32(len(rtf)), "LZFu", ^crc32.Update(^uint32(0), crc32.IEEETable, []byte(content)),
		content))
}

// The example of [MS-OXRTFCP] 3.1.1.
const helloRTF = "\x2D\x00\x00\x00\x2B\x00\x00\x00LZFu\xF1\xC5\xC7\xA7" +
	"\x03\x00\x0A\x00rcpg125B2\x0A\xF3 hel\x09\x00 bw\x05\xB0ld}\x0A\x80\x0F\xA0"

const richText = `{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial;}}{\*\generator x;}` +
	`Pay {\strike 30}60 <\'80> {\f1\'c4\'e0} \u-10179?\u-8704?{\v secret}\par` + "\r\n" +
	`\trowd\pard\intbl 9\cell 0\cell\row\trowd\pard\intbl\cell 10{\super 6}\cell\row\pard End}`

func TestOutlookBodiesInRTF(t *testing.T) {
	asHTML := func(page string) string { return read(t, "a.eml", "Content-Type: text/html\n\n"+page).text }
	const wrapped = `{\rtf1\ansi\ansicpg932\fromhtml1{\fonttbl{\f0 A;}}{\*\htmltag64 <p>}\htmlrtf {\b only RTF\htmlrtf0 \'93\'fa\{` +
		`\htmlrtf }\htmlrtf0{\*\htmltag84 &lt;}\htmlrtf <\htmlrtf0{\*\mhtmltag84 <img alt=twice>}{\*\htmltag72 </p>}}`
	for _, c := range []struct {
		stored []byte
		want   string
	}{
		{[]byte(helloRTF), "hello world\n\n"},
		{literalRTF(wrapped), "日{<\n\n"},
		{literalRTF(`{\rtf1\fromtext a <b>\par ` + strings.Repeat("c", 5000) + `}`), "a <b>\n" + strings.Repeat("c", 5000) + "\n\n"},
		{[]byte(packed(uint32(22), uint32(10), "MELA", uint32(0), `{\rtf1 ab}`)), "ab\n\n"},
		{literalRTF(richText), asHTML("Pay <s>30</s>60 &lt;€&gt; Да 😀<br><table><tr><td>9<td>0<tr><td><td>10<sup>6</sup></table>End")},
	} {
		if r := read(t, "a.msg", compound(outlook(properties{propRTF: c.stored}))); r.text != c.want || len(r.Notes) > 0 {
			t.Errorf("got %q and %q, want %q", r.text, r.Notes, c.want)
		}
	}
	cut := read(t, "a.msg", compound(outlook(properties{propRTF: []byte(helloRTF[:38])})))
	holds(t, cut.text+strings.Join(cut.Notes, ""), "hel", "cut off or damaged")
}

func TestOutlookSaysWhatIsMissing(t *testing.T) {
	const attached = "__attach_version1.0_#00000000/"
	for want, all := range map[string]streams{
		"Plan.xlsx is only a link": outlook(nil).with(attached, childHeader, properties{propFileName: "Plan.xlsx"}),
		"time and place":           outlook(properties{propClass: "IPM.Schedule.Meeting.Request", propSubject: "Review"}),
		"body is encrypted": outlook(properties{propClass: "IPM.Note.SMIME"}).with(attached, childHeader,
			properties{propData: []byte("0\x80")}),
		"We accept.": outlook(properties{propClass: "IPM.Note.SMIME.MultipartSigned"}).with(attached, childHeader, properties{
			propMediaType: "multipart/signed", propData: []byte("Content-Type: multipart/signed; boundary=a\n\n--a\n\nWe accept.\n--a--\n"),
		}),
	} {
		r := read(t, "a.msg", compound(all))
		holds(t, r.text+strings.Join(r.Notes, ""), want)
	}
	broken := []byte(compound(offer()))
	copy(broken[512+4:], packed(uint32(9000))) // the large attachment's chain leads out of the file
	holds(t, strings.Join(read(t, "a.msg", string(broken)).Notes, ""), "cut off or damaged")
}

func FuzzOutlook(f *testing.F) {
	f.Add([]byte(compound(outlook(properties{propSubject: narrow("a"), propRTF: []byte(helloRTF)}))))
	f.Add([]byte(compound(offer())))
	f.Fuzz(func(_ *testing.T, data []byte) {
		w := markup.NewWriter(io.Discard)
		w.MaxUnpacked = 1 << 20
		_ = extractOutlook(&input{request: request{Part: 1, MaxMembers: 100}, data: data}, w) // it may refuse, but not panic
	})
}

func FuzzOutlookRTF(f *testing.F) {
	f.Add([]byte(helloRTF))
	f.Add([]byte(richText))
	f.Fuzz(func(t *testing.T, data []byte) {
		if rtf, _ := decompressRTF(data); len(rtf) > 9*len(data) {
			t.Errorf("%d bytes became %d", len(data), len(rtf))
		}
		if rtf, whole := decompressRTF(literalRTF(string(data))); !whole || string(rtf) != string(data) {
			t.Errorf("it came back as %q", rtf)
		}
		if _, body := rtfBody(data); strings.ToValidUTF8(body, "") != body {
			t.Errorf("%q is not UTF-8", body)
		}
	})
}
