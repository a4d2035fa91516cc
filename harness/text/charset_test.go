package text

import (
	"io"
	"strings"
	"testing"
)

func TestAStreamAndAWholeTextAreDecodedAlike(t *testing.T) {
	for _, c := range []struct{ raw, name, want string }{
		{"é€", "", "é€"},
		{"\xE9\x80", "windows-1252", "é€"},
		{"\x82", "ibm437", "é"},
		{"\x82\xA0", "cp932", "あ"},
		{"\xEF\xBB\xBFé€", "windows-1252", "é€"},
		{"\xFF\xFE\xE9\x00\xAC\x20", "windows-1252", "é€"},
		{"\xFE\xFF\x00\xE9\x20\xAC", lossy, "é€"},
		{"\xEF\xBB\xBFé\xFF", lossy, "é\uFFFD"},
	} {
		whole, err := Decode([]byte(c.raw), c.name, "")
		streamed, _ := io.ReadAll(NewReader(strings.NewReader(c.raw), c.name))
		if err != nil || whole != c.want || string(streamed) != c.want {
			t.Errorf("%q in %q gave %q and %q, %v", c.raw, c.name, whole, streamed, err)
		}
	}
}

func TestInvalidBytesAreRefusedNotGuessedAt(t *testing.T) {
	for raw, declared := range map[string]string{"caf\xE9": "", "\xEF\xBB\xBFcaf\xE9": "windows-1252", "\x82": "shift_jis", "a\x00": ""} {
		if got, err := Decode([]byte(raw), "", declared); err == nil || !strings.Contains(err.Error(), "encoding argument") {
			t.Errorf("%q gave %q, %v", raw, got, err)
		}
	}
}
