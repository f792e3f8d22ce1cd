package redaction

import "strings"

// credentialPrefixes gives, for each, the fewest characters that follow it in a real credential.
var credentialPrefixes = []struct {
	prefix   string
	shortest int
}{
	{"sk-", 16}, {"sk_live_", 10}, {"sk_test_", 10}, {"rk_live_", 10}, {"rk_test_", 10}, {"whsec_", 16},
	{"ghp_", 20}, {"gho_", 20}, {"ghu_", 20}, {"ghs_", 20}, {"ghr_", 20}, {"github_pat_", 20}, {"glpat-", 16},
	{"xoxb-", 10}, {"xoxp-", 10}, {"xoxa-", 10}, {"xoxs-", 10}, {"xapp-", 10},
	{"AKIA", 16}, {"ASIA", 16}, {"AIza", 30}, {"ya29.", 20},
	{"hf_", 30}, {"gsk_", 30}, {"xai-", 30}, {"pplx-", 30}, {"r8_", 30}, {"lsv2_", 30}, {"npm_", 30}, {"pypi-", 30},
}

// shortestCredential is the least that any prefix and what follows it add up to.
const shortestCredential = 15

var (
	tokenBytes    = setOf(alphanumerics + "-_")
	bearerBytes   = setOf(alphanumerics + "-_.~+/=")
	endsAuthority = setOf(`/?#"<>\` + whitespace)
)

func matchSecret(text string, i int) match {
	rest := text[i:]
	switch {
	case strings.HasPrefix(rest, "://"):
		return matchURLPassword(text, i+len("://"))
	case strings.HasPrefix(rest, "-----BEGIN "):
		return matchPrivateKey(text, i)
	case tokenBytes[at(text, i-1)]:
		return match{}
	case strings.HasPrefix(rest, "eyJ"):
		return matchJWT(text, i)
	case strings.HasPrefix(rest, "Bearer "):
		const shortest = 16
		start := i + len("Bearer ")
		if end := start + len(strings.TrimRight(text[start:bearerBytes.skip(text, start)], ".")); end-start >= shortest {
			return match{start, end}
		}
	}
	if endsWord.find(rest[:min(len(rest), shortestCredential)], 0) < shortestCredential {
		return match{}
	}
	for _, known := range credentialPrefixes {
		if rest[0] == known.prefix[0] && strings.HasPrefix(rest, known.prefix) {
			body := i + len(known.prefix)
			if end := tokenBytes.skip(text, body); end-body >= known.shortest {
				return match{i, end}
			}
		}
	}
	return match{}
}

func matchURLPassword(text string, authority int) match {
	rest := text[authority:endsAuthority.find(text, authority)]
	colon, atSign := strings.IndexByte(rest, ':'), strings.LastIndexByte(rest, '@')
	if colon < 0 || atSign <= colon+1 || markerLength(rest) > 0 || markerLength(rest[colon+1:]) == atSign-colon-1 {
		return match{}
	}
	return match{authority + colon + 1, authority + atSign}
}

// matchPrivateKey takes the rest of the text if the key is cut off.
func matchPrivateKey(text string, i int) match {
	const dashes, longestLabel = "-----", 64
	body := i + len(dashes)
	label, _, _ := strings.Cut(text[body:min(body+longestLabel, len(text))], dashes)
	if !strings.Contains(label, "PRIVATE KEY") {
		return match{}
	}
	_, rest, _ := strings.Cut(text[body:], dashes+"END ")
	_, rest, _ = strings.Cut(rest, dashes)
	return match{i, len(text) - len(rest)}
}

// matchJWT takes three parts, of which the last is empty in an unsigned token.
func matchJWT(text string, i int) match {
	const shortestHeader = 10
	header := tokenBytes.skip(text, i)
	if header-i < shortestHeader || at(text, header) != '.' {
		return match{}
	}
	claims := tokenBytes.skip(text, header+1)
	if claims == header+1 || at(text, claims) != '.' {
		return match{}
	}
	return match{i, tokenBytes.skip(text, claims+1)}
}
