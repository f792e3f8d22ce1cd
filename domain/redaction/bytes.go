package redaction

// at returns text[i], or 0 outside text.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

func isDigit(c byte) bool        { return '0' <= c && c <= '9' }
func isLetter(c byte) bool       { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isAlphanumeric(c byte) bool { return isLetter(c) || isDigit(c) }
func isQuote(c byte) bool        { return c == '"' || c == '\'' }

type byteSet [256]bool

func setOf(members string) *byteSet {
	var set byteSet
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// skip returns the first offset from i on that holds no member.
func (s *byteSet) skip(text string, i int) int {
	for i < len(text) && s[text[i]] {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends at i.
func (s *byteSet) skipBack(text string, i int) int {
	for i > 0 && s[text[i-1]] {
		i--
	}
	return i
}

// find returns the first offset from i on that holds a member, or the end of text.
func (s *byteSet) find(text string, i int) int {
	for i < len(text) && !s[text[i]] {
		i++
	}
	return i
}

const (
	alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	whitespace    = " \t\r\n"
)

var (
	spaces  = setOf(whitespace)
	digits  = setOf("0123456789")
	openers = setOf("{[(")
	closers = setOf("}])")
)

// before returns the last byte before i that is not white space, or 0.
func before(text string, i int) byte { return at(text, spaces.skipBack(text, i)-1) }

// after returns the first byte from i on that is not white space, or 0.
func after(text string, i int) byte { return at(text, spaces.skip(text, i)) }
