package e2e

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	plantedKeys = []string{
		"api_key", "OPENAI_API_KEY", "x-api-key", "apiKey", "client_secret", "Password", "db.passwd", "passphrase", "Authorization", "bearer",
		"credentials", "set-cookie", "signature", "private_key", "privateKey", "aws_access_key_id", "refresh_token", "X-Mcpd-Key", "sessionToken",
		"email", "phone_number", "ssn", "credit_card", "card_number", "iban", "user_id", "userId", "user.id", "x-user-id",
	}
	harmlessKeys  = []string{"data", "args", "result", "config", "body", "größe"}
	harmlessTexts = []string{"", "fine", "it's late", `say "hi"`, `C:\dir\`, "{[(", "a\nb", "東京"}
)

// planter hides secrets in documents, and remembers where.
type planter struct {
	*rand.Rand
	places map[string]string
}

func (p *planter) pick(options []string) string { return options[p.IntN(len(options))] }

// secret is one lower-case word, so that a search index would hold it as it is.
func (p *planter) secret(place string) string {
	secret := fmt.Sprintf("planted%016x", p.Uint64())
	p.places[secret] = place
	return secret
}

// document holds one secret under a sensitive key, below random layers of structure and of strings.
func (p *planter) document(place string) object {
	secret := p.secret(place)
	text := p.pick(harmlessTexts) + " " + secret + " " + p.pick(harmlessTexts)
	var v any = object{p.pick(plantedKeys): []any{secret, text, []any{1, secret}, object{p.pick(harmlessKeys): text}}[p.IntN(4)]}
	for range p.IntN(7) {
		switch p.IntN(7) {
		case 0:
			v = []any{p.pick(harmlessTexts), v}
		case 1:
			v = asJSONText(v)
		case 2:
			v = pythonRepr(v)
		case 3:
			v = "Request(timeout=3, options=" + pythonRepr(v) + ")"
		case 4:
			whole := "the call failed: " + asJSONText(v)
			v = whole[:strings.Index(whole, secret)+len(secret)]
		default:
			v = object{p.pick(harmlessKeys): v, "note": p.pick(harmlessTexts)}
		}
	}
	p.places[secret] = place + ": " + asJSONText(v)
	return object{p.pick(harmlessKeys): v}
}

// text is a document for a field that takes only a string.
func (p *planter) text(place string) string {
	if p.IntN(2) == 0 {
		return "got " + pythonRepr(p.document(place))
	}
	return asJSONText(p.document(place))
}

func pythonRepr(v any) string {
	var parts []string
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, pythonRepr(key)+": "+pythonRepr(v[key]))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, pythonRepr(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		quote := "'"
		if strings.Contains(v, "'") && !strings.Contains(v, `"`) {
			quote = `"`
		}
		return quote + strings.NewReplacer(`\`, `\\`, "\n", `\n`, quote, `\`+quote).Replace(v) + quote
	}
	return fmt.Sprint(v)
}
