package pages

import (
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/werkbank/werkbank/harness/fault"
	"github.com/werkbank/werkbank/server/auth"
	"github.com/werkbank/werkbank/server/route"
	"github.com/werkbank/werkbank/session/people"
	"github.com/werkbank/werkbank/web"
)

const maxForm = 16 << 10

// entrance is the sign-in link, /?token=…, which sets the cookie and takes the token out of the address bar.
// Without one it is the start page.
func (c Config) entrance(w http.ResponseWriter, r *http.Request) error {
	var refusal error
	if r.URL.Query().Has("token") {
		if refusal = c.SignIn.WithToken(w, r, r.URL.Query().Get("token")); refusal == nil {
			return c.onwards(w, r, "")
		}
	}
	signedIn, err := c.SignIn.Identify(r)
	if err != nil {
		return err
	} else if signedIn == nil {
		return c.signInForm(w, r, web.SignIn{Token: refusal != nil}, refusal)
	}
	return c.home(w, withViewer(signedIn))
}

// signInAddress is where a refused attempt leaves the browser, and what people bookmark.
func (c Config) signInAddress(w http.ResponseWriter, r *http.Request) error {
	return c.onwards(w, r, "")
}

// signInForm is shown in place of the page that was asked for, to which it then leads.
func (c Config) signInForm(w http.ResponseWriter, r *http.Request, form web.SignIn, refusal error) error {
	form.Base, form.OIDC, form.Wrong = c.Base, c.OIDC.Issuer != "", errors.Is(refusal, auth.ErrWrong)
	status := http.StatusUnauthorized
	form.Disabled = errors.Is(refusal, people.ErrDisabled)
	if form.Disabled && r.Method == http.MethodGet { // an identity provider has authenticated them
		status = http.StatusForbidden
	} else if refusal != nil && !form.Wrong && !form.Disabled {
		described := route.ProblemOf(refusal, r.Pattern)
		status, form.Problem = described.Status, described.Detail
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="Werkbank"`)
	return render(w, r, status, web.SignInPage(form))
}

// onwards leads to a page of this server, and to no other.
func (c Config) onwards(w http.ResponseWriter, r *http.Request, then string) error {
	to, err := url.ParseRequestURI(then)
	local := err == nil && to.Host == "" && strings.HasPrefix(then, "/")
	if !local || strings.Contains(to.Path, "//") || strings.Contains(to.Path, `\`) || strings.Contains(to.Path, "..") {
		then = "/"
	}
	http.Redirect(w, r, c.Base+then, http.StatusSeeOther)
	return nil
}

func (c Config) signIn(w http.ResponseWriter, r *http.Request) (err error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	form := web.SignIn{Name: r.PostFormValue("name"), Then: r.PostFormValue("then"), Token: r.PostForm.Has("token")}
	if form.Token {
		err = c.SignIn.WithToken(w, r, r.PostFormValue("token"))
	} else {
		err = c.SignIn.WithPassword(w, r, form.Name, r.PostFormValue("password"))
	}
	if err != nil {
		return c.signInForm(w, r, form, err)
	}
	return c.onwards(w, r, form.Then)
}

func (c Config) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := c.SignIn.End(w, r); err != nil {
		return err
	}
	return c.onwards(w, r, "")
}

func (c Config) startOIDC(w http.ResponseWriter, r *http.Request) error {
	return c.OIDC.Start(w, r, r.URL.Query().Get("then"))
}

func (c Config) finishOIDC(w http.ResponseWriter, r *http.Request) error {
	then, err := c.OIDC.Finish(w, r)
	if err != nil {
		return c.signInForm(w, r, web.SignIn{}, err)
	}
	return c.onwards(w, r, then)
}

// join shows an invitation, which only choosing a password uses up: mail programs open links by themselves.
func (c Config) join(w http.ResponseWriter, r *http.Request) error {
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	form := web.Join{Base: c.Base, Invitation: r.FormValue("invitation"), OIDC: c.OIDC.Issuer != ""}
	person, err := c.People.Holder(people.IDOf(people.Invitation, form.Invitation))
	if err != nil {
		return err
	} else if person == nil {
		return fault.New(fault.NotFound,
			"This invitation has been used, replaced or cut short, or is more than seven days old. Ask an administrator for a new one.")
	}
	if form.Name = person.Name; r.Method != http.MethodPost {
		return render(w, r, http.StatusOK, web.JoinPage(form))
	}
	if err := c.People.SetPassword(person.Name, r.PostFormValue("password"), ""); err != nil {
		refusal := route.ProblemOf(err, r.Pattern)
		form.Problem = refusal.Detail
		return render(w, r, refusal.Status, web.JoinPage(form))
	}
	if err := c.SignIn.Begin(w, r, person.Name, "invitation"); err != nil {
		return err
	}
	return c.onwards(w, r, "")
}
