package scoring

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/mcpd/mcpd/domain/excerpt"
	"github.com/mcpd/mcpd/domain/value"
)

const notJSON = "The answer is not JSON."

func validJSON(s Subject) (Verdict, error) {
	_, err := value.Parse(s.answer())
	return passIf(err == nil, "The answer is JSON.", notJSON)
}

func sameJSON(a, b string) bool {
	first, err := value.Parse(a)
	second, otherErr := value.Parse(b)
	return err == nil && otherErr == nil && sameValue(first, second)
}

// sameValue minds neither the order of keys nor how a number is written.
func sameValue(a, b value.Value) bool {
	switch a := a.(type) {
	case value.Object:
		b, ok := b.(value.Object)
		byKey := func(x, y value.Member) int { return strings.Compare(x.Key, y.Key) }
		return ok && slices.EqualFunc(slices.SortedStableFunc(slices.Values(a), byKey), slices.SortedStableFunc(slices.Values(b), byKey),
			func(x, y value.Member) bool { return x.Key == y.Key && sameValue(x.Value, y.Value) })
	case value.Array:
		b, ok := b.(value.Array)
		return ok && slices.EqualFunc(a, b, sameValue)
	case value.Number:
		b, ok := b.(value.Number)
		if !ok || a == b || isHuge(a) || isHuge(b) {
			return ok && a == b
		}
		x, _ := new(big.Rat).SetString(string(a))
		y, _ := new(big.Rat).SetString(string(b))
		return x.Cmp(y) == 0
	}
	return a == b
}

// isHuge reports whether exact arithmetic on a number would be slow.
func isHuge(n value.Number) bool {
	_, exponent, _ := strings.Cut(strings.ToLower(string(n)), "e")
	return len(n) > 1000 || len(strings.TrimLeft(exponent, "+-0")) > 3
}

func holdsHuge(v value.Value) bool {
	switch v := v.(type) {
	case value.Object:
		return slices.ContainsFunc(v, func(m value.Member) bool { return holdsHuge(m.Value) })
	case value.Array:
		return slices.ContainsFunc(v, holdsHuge)
	case value.Number:
		return isHuge(v)
	}
	return false
}

// forValidator reads JSON as the schema library wants it.
func forValidator(text string) (any, error) {
	parsed, err := value.Parse(text)
	if err != nil {
		return nil, err
	}
	if holdsHuge(parsed) {
		return nil, errHuge
	}
	return jsonschema.UnmarshalJSON(strings.NewReader(text))
}

var errHuge = errors.New("it holds a number of over 1,000 digits")

func compileSchema(schema value.Value) (*jsonschema.Schema, error) {
	const address, longest = "mcpd:///schema", 64 << 10
	text := value.Text(schema)
	if text == "" {
		text = string(value.Append(nil, schema))
	}
	if len(text) > longest {
		return nil, errors.New("it is over 64 KiB")
	}
	parsed, err := forValidator(text)
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // the default follows file: references
	if err := compiler.AddResource(address, parsed); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

func fitsSchema(given arguments) (check, error) {
	schema, err := compileSchema(argument[value.Value](given, "schema", nil))
	if err != nil {
		return nil, fmt.Errorf("schema cannot be used: %s", excerpt.Of(strings.Join(strings.Fields(err.Error()), " "), 300))
	}
	return func(s Subject) (Verdict, error) {
		answer, err := forValidator(s.answer())
		if errors.Is(err, errHuge) {
			return Verdict{}, fmt.Errorf("the answer cannot be checked: %w", err)
		}
		if isJSON := err == nil; !isJSON {
			return Verdict{0, notJSON}, nil
		}
		misfit, failed := errors.AsType[*jsonschema.ValidationError](schema.Validate(answer))
		if !failed {
			return Verdict{1, "The answer fits the schema."}, nil
		}
		for len(misfit.Causes) > 0 {
			misfit = misfit.Causes[0]
		}
		// It names the place in the schema, since the library's message and the place in the answer quote the answer.
		_, place, _ := strings.Cut(misfit.SchemaURL, "#")
		return Verdict{0, "The answer breaks the schema at " + strings.Join(append([]string{"#" + place}, misfit.ErrorKind.KeywordPath()...), "/") + "."}, nil
	}, nil
}
