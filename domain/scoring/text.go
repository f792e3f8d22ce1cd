package scoring

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/mcpd/mcpd/domain/search"
	"github.com/mcpd/mcpd/domain/trace"
	"github.com/mcpd/mcpd/domain/value"
)

var errNothingExpected = errors.New("nothing is expected: give the scorer what to compare with, or use it on a case that has an expected output")

// comparing makes a check of the answer's text against the expected one.
func comparing(given arguments, compare func(answer, wanted string) (Verdict, error)) (check, error) {
	own := argument[value.Value](given, "expected", nil)
	if text := argument(given, "text", ""); text != "" {
		own = value.String(text)
	}
	tidy := func(text string) string {
		if argument(given, "ignore_case", false) {
			text = cases.Fold().String(text)
		}
		return norm.NFC.String(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
	}
	return func(s Subject) (Verdict, error) {
		wanted := own
		if wanted == nil {
			wanted = s.Expected
		}
		if wanted == nil {
			return Verdict{}, errNothingExpected
		}
		return compare(tidy(s.answer()), tidy(trace.AnswerText(wanted)))
	}, nil
}

func exactMatch(given arguments) (check, error) {
	return comparing(given, func(answer, wanted string) (Verdict, error) {
		return passIf(answer == wanted || sameJSON(answer, wanted), "The answer is what was expected.", "The answer differs from what was expected.")
	})
}

func contains(given arguments) (check, error) {
	return comparing(given, func(answer, wanted string) (Verdict, error) {
		if wanted == "" {
			return Verdict{}, errNothingExpected // every answer would pass
		}
		return passIf(strings.Contains(answer, wanted), "The answer contains the text.", "The answer does not contain the text.")
	})
}

func matchesPattern(given arguments) (check, error) {
	const longest = 4096
	text := argument(given, "pattern", "")
	if len(text) > longest {
		return nil, fmt.Errorf("pattern is over %d bytes", longest)
	}
	pattern, err := regexp.Compile(text)
	if problem, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("pattern is not in RE2 syntax: %s", problem.Code)
	}
	return func(s Subject) (Verdict, error) {
		return passIf(pattern.MatchString(s.answer()), "The pattern matches the answer.", "The pattern does not match the answer.")
	}, err
}

func editDistance(given arguments) (check, error) {
	return comparing(given, func(answer, wanted string) (Verdict, error) {
		a, b := []rune(answer), []rune(wanted)
		longer := max(len(a), len(b), 1)
		edits, err := levenshtein(a, b)
		return Verdict{1 - float64(edits)/float64(longer), fmt.Sprintf("Edit distance %d over %d characters.", edits, longer)}, err
	})
}

func levenshtein(a, b []rune) (int, error) {
	const mostCells = 100_000_000 // a few tenths of a second
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if int64(len(a))*int64(len(b)) > mostCells {
		return 0, errors.New("the texts differ over more than 10,000 characters, too many for an edit distance; use token_f1")
	}
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j := range b {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)], nil
}

func tokenF1(given arguments) (check, error) {
	return comparing(given, func(answer, wanted string) (Verdict, error) {
		said, expected := search.Words(answer), search.Words(wanted)
		if len(said)+len(expected) == 0 {
			return passIf(answer == wanted, "Neither text has a word, and they are the same.", "Neither text has a word, and they differ.")
		}
		unmatched, shared := map[string]int{}, 0
		for _, word := range expected {
			unmatched[word]++
		}
		for _, word := range said {
			if unmatched[word]--; unmatched[word] >= 0 {
				shared++
			}
		}
		return Verdict{2 * float64(shared) / float64(len(said)+len(expected)),
			fmt.Sprintf("Words in common: %d, of the answer's %d and the expected %d.", shared, len(said), len(expected))}, nil
	})
}
