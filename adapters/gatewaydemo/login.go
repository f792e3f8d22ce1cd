package gatewaydemo

import (
	"crypto/rand"
	"crypto/subtle"
	_ "embed"
	"encoding/json"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"golang.org/x/oauth2"

	"github.com/mcpd/mcpd/domain/identity"
)

// userCookie only chooses whom the second factor is asked of.
const userCookie = "mcpd_demo_user"

//go:embed login.html
var loginText string

var loginPage = template.Must(template.New("").Parse(loginText))

// Login is the part of the provider that the portal signs in with. Its second factor is only pretended.
type Login struct {
	Provider               *Provider
	Groups                 map[string][]string // by user
	Password, ClientSecret string
	RedirectURL            string

	codes, tokens sync.Map // of signIn
}

type signIn struct {
	claims           map[string]any
	nonce, challenge string
}

// Mount adds its routes.
func (l *Login) Mount(routes *http.ServeMux) {
	routes.HandleFunc("/authorize", l.authorize)
	routes.HandleFunc("POST /token", l.token)
}

func isSame(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (l *Login) authorize(w http.ResponseWriter, r *http.Request) {
	asked, user := r.URL.Query(), r.PostFormValue("user")
	stepUp := asked.Get("acr_values") != ""
	if l.Groups[user] == nil || !isSame(r.PostFormValue("password"), l.Password) {
		users := slices.Sorted(maps.Keys(l.Groups))
		if last, err := r.Cookie(userCookie); stepUp && err == nil && slices.Contains(users, last.Value) {
			users = []string{last.Value}
		}
		_ = loginPage.Execute(w, map[string]any{"Users": users, "StepUp": stepUp, "Wrong": r.Method == "POST"})
		return
	}
	claims := map[string]any{"sub": user, "azp": identity.PortalRole, "groups": l.Groups[user], "auth_time": time.Now().Unix(), "amr": []string{"pwd"}}
	if stepUp {
		claims["amr"] = []string{"pwd", "otp"}
	}
	http.SetCookie(w, &http.Cookie{Name: userCookie, Value: user, Path: "/authorize", HttpOnly: true, SameSite: http.SameSiteLaxMode})
	code := rand.Text()
	l.codes.Store(code, signIn{claims, asked.Get("nonce"), asked.Get("code_challenge")})
	http.Redirect(w, r, l.RedirectURL+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusSeeOther)
}

func (l *Login) token(w http.ResponseWriter, r *http.Request) {
	var answer map[string]string
	var err error
	if _, secret, _ := r.BasicAuth(); isSame(secret, l.ClientSecret) {
		answer, err = l.grant(r)
	}
	if w.Header().Set("Content-Type", "application/json"); answer == nil || err != nil {
		w.WriteHeader(http.StatusBadRequest)
		answer = map[string]string{"error": "invalid_grant"}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

// grant exchanges a token or redeems a code. It gives nil for one that it does not know.
func (l *Login) grant(r *http.Request) (map[string]string, error) {
	if known, ok := l.tokens.Load(r.PostFormValue("subject_token")); ok {
		token, err := l.sign(known.(signIn), map[string]any{"aud": r.PostFormValue("audience")})
		return map[string]string{"token_type": "Bearer", "access_token": token}, err
	}
	known, _ := l.codes.LoadAndDelete(r.PostFormValue("code"))
	in, ok := known.(signIn)
	if !ok || in.challenge != oauth2.S256ChallengeFromVerifier(r.PostFormValue("code_verifier")) {
		return nil, nil
	}
	access := rand.Text()
	l.tokens.Store(access, in)
	token, err := l.sign(in, map[string]any{"aud": identity.PortalRole, "nonce": in.nonce})
	return map[string]string{"token_type": "Bearer", "access_token": access, "id_token": token}, err
}

func (l *Login) sign(in signIn, claims map[string]any) (string, error) {
	maps.Copy(claims, in.claims)
	return l.Provider.Token(claims)
}
