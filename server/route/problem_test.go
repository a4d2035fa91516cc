package route

import (
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/werkbank/werkbank/harness/fault"
)

func TestOnlySafeErrorsAreShown(t *testing.T) {
	for _, c := range []struct {
		err    error
		status int
		part   string
	}{
		{fmt.Errorf("write /srv/private: %w", fault.New(fault.NoSpace, "The disk is full.")), 507, `"detail":"The disk is full."`},
		{fault.New(fault.Conflict, "A run is under way."), 409, `"title":"Conflict"`},
		{errors.New("open /srv/private: permission denied"), 500, "the server's log"},
	} {
		w := httptest.NewRecorder()
		WriteProblem(w, httptest.NewRequest("GET", "/", nil), c.err)
		if body := w.Body.String(); w.Code != c.status || !strings.Contains(body, c.part) || strings.Contains(body, "private") {
			t.Errorf("%v gave %d %s", c.err, w.Code, body)
		}
	}
}
