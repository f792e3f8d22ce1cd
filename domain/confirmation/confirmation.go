// Package confirmation holds the rules by which a person confirms one destructive call.
package confirmation

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/domain/identity"
	"github.com/mcpd/mcpd/domain/tool"
	"github.com/mcpd/mcpd/domain/value"
)

const (
	// OpenFor is how long a user has to give a code.
	OpenFor = 2 * time.Minute
	// KeptFor outlasts the codes that were valid when it expired, so that they can still be spent.
	KeptFor = OpenFor + 3*stepSeconds*time.Second
	// MaxWrong wrong codes end it.
	MaxWrong = 3
)

// Confirmation is a destructive call that waits for its code.
type Confirmation struct {
	ID        string
	Call      string // see Fingerprint
	Client    string
	Tool      string
	Arguments []byte // sealed
	ExpiresAt time.Time
	Previewed bool
	Wrong     int
}

// Fingerprint is the same for the same call, in whatever order its arguments stand.
func Fingerprint(user identity.User, prefixedTool string, arguments value.Object) string {
	text := jsontext.Value(value.Append(nil, value.Array{value.String(user.Sub), value.String(user.Client), value.String(prefixedTool), arguments}))
	// Numbers keep their digits: rounding would make different ids alike. On an error the text stays as it is.
	_ = text.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false))
	return tool.Digest(text)
}

// TakeCode parts the code, in any spelling of its name, from the other arguments.
func TakeCode(arguments value.Object) (code string, rest value.Object) {
	rest = make(value.Object, 0, len(arguments))
	for _, argument := range arguments {
		if tool.Fold(argument.Key) == tool.CodeArgument {
			code = value.Text(argument.Value)
		} else {
			rest = append(rest, argument)
		}
	}
	return code, rest
}
