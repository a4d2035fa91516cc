package route

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// A refused upload is answered and flushed while its handler still reads.
func TestACaughtRefusalThatIsFlushedKeepsItsStatus(t *testing.T) {
	refusing := ConvertJSON(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		Refuse(w, http.StatusRequestEntityTooLarge, "Too large.")
		_ = http.NewResponseController(w).Flush()
	}))
	w := httptest.NewRecorder()
	Catch(refusing, w, httptest.NewRequest(http.MethodPut, "/", nil), func(refusal *Refusal) { http.Error(w, "Caught: "+refusal.Detail, refusal.Status) })
	if w.Code != http.StatusRequestEntityTooLarge || w.Body.String() != "Caught: Too large.\n" {
		t.Errorf("got %d %q", w.Code, w.Body)
	}
}
