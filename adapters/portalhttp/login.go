package portalhttp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/gofiber/fiber/v2"

	"github.com/mcpd/mcpd/app/portal"
	"github.com/mcpd/mcpd/domain/login"
)

const (
	sessionCookie = "mcpd_portal"
	// browserCookie ties a login to the browser that began it.
	browserCookie = "mcpd_login"
	browserBytes  = 32
)

// cookieNamed takes the __Host- prefix under HTTPS, so that no sibling domain can plant one. Plain HTTP is
// on loopback, where cookies ignore the port, so there the path keeps it from most other programs.
func (r *Routes) cookieNamed(name string) *fiber.Cookie {
	cookie := &fiber.Cookie{Name: name, Path: "/portal", HTTPOnly: true, SameSite: fiber.CookieSameSiteLaxMode}
	if strings.HasPrefix(r.PublicURL, "https:") {
		cookie.Name, cookie.Path, cookie.Secure = "__Host-"+name, "/", true
	}
	return cookie
}

func (r *Routes) cookie(c *fiber.Ctx, name string) string { return c.Cookies(r.cookieNamed(name).Name) }

func (r *Routes) setCookie(c *fiber.Ctx, name, text string, life time.Duration) {
	cookie := r.cookieNamed(name)
	cookie.Value, cookie.MaxAge = text, int(life.Seconds())
	c.Cookie(cookie)
}

func (r *Routes) beginLogin(ctx context.Context, c *fiber.Ctx) error {
	browser := r.cookie(c, browserCookie) // kept, so that logins in several tabs all finish
	if len(browser) != 2*browserBytes {
		browser = r.Portal.NewID(browserBytes)
	}
	target, err := r.Portal.BeginLogin(ctx, browser, cmp.Or(c.Query("return_to"), login.Home), c.Query("step_up") == "1")
	if err != nil {
		return err
	}
	r.setCookie(c, browserCookie, browser, login.AttemptLife)
	return c.Redirect(target)
}

func (r *Routes) finishLogin(ctx context.Context, c *fiber.Ctx) error {
	id, returnTo, err := r.Portal.FinishLogin(ctx, portal.Callback{
		Browser: r.cookie(c, browserCookie), SessionID: r.cookie(c, sessionCookie), State: c.Query("state"), Code: c.Query("code"),
	})
	if err != nil {
		return err
	}
	r.setCookie(c, sessionCookie, id, login.SessionLife)
	return r.redirect(c, returnTo)
}

func (r *Routes) session(ctx context.Context, c *fiber.Ctx) error {
	session, err := r.Portal.Session(ctx, r.cookie(c, sessionCookie))
	if err != nil {
		return err
	}
	return c.JSON(fiber.Map{"sub": session.Sub, "name": session.Name, "admin": session.Admin, "fresh_mfa": session.HasFreshMFA(r.Portal.Now())})
}

func (r *Routes) logout(ctx context.Context, c *fiber.Ctx) error {
	if err := r.Portal.SignOut(ctx, r.cookie(c, sessionCookie)); err != nil {
		return err
	}
	r.setCookie(c, sessionCookie, "", -time.Second)
	return c.SendStatus(fiber.StatusNoContent)
}
