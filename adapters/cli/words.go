package cli

import (
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// counted words a number of things, such as "1 span" or "1,200 spans".
func counted[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return message.NewPrinter(language.English).Sprintf("%d %s", n, noun)
}

// listed joins phrases as a sentence does.
func listed(phrases ...string) string {
	last := len(phrases) - 1
	if last < 1 {
		return strings.Join(phrases, "")
	}
	return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
}
