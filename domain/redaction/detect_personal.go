package redaction

import "strings"

var (
	mailboxBytes = setOf(alphanumerics + "._%+-")
	domainBytes  = setOf(alphanumerics + ".-")
)

func matchEmail(text string, i int) match {
	if mailboxBytes[at(text, i-1)] {
		return match{}
	}
	atSign := mailboxBytes.skip(text, i)
	if atSign == i || at(text, atSign) != '@' {
		return match{}
	}
	domain := strings.TrimRight(text[atSign+1:domainBytes.skip(text, atSign+1)], ".-")
	dot := strings.LastIndexByte(domain, '.')
	if dot < 1 || !isLetter(at(domain, dot+1)) || !isLetter(at(domain, dot+2)) {
		return match{}
	}
	return match{i, atSign + 1 + len(domain)}
}

// matchCard takes 13 to 19 digits, whole or in groups. Card networks start with 2 to 6, which rules out timestamps.
func matchCard(text string, i int) match {
	const fewestDigits, mostDigits, shortestGroup = 13, 19, 3
	previous, second := at(text, i-1), at(text, i-2)
	if first := at(text, i); first < '2' || first > '6' || previous == '.' && isDigit(second) || previous == '-' && !isAlphanumeric(second) {
		return match{}
	}
	number := make([]byte, 0, mostDigits)
	for start := i; ; {
		end := digits.skip(text, start)
		next := at(text, end)
		if end-start < shortestGroup || len(number)+end-start > mostDigits || isLetter(next) || next == '.' && isDigit(at(text, end+1)) {
			return match{}
		}
		if number = append(number, text[start:end]...); len(number) >= fewestDigits && passesLuhn(number) {
			return match{i, end}
		}
		if next != ' ' && next != '-' {
			return match{}
		}
		start = end + 1
	}
}

func passesLuhn(number []byte) bool {
	sum := 0
	for i, c := range number {
		digit := int(c - '0')
		if (len(number)-i)%2 == 0 {
			digit = digit*2%10 + digit/5
		}
		sum += digit
	}
	return sum%10 == 0
}

// matchIBAN takes a country, two check digits and an account, whole or in groups of four.
func matchIBAN(text string, i int) match {
	const shortest, longest, group = 15, 34, 4
	if !isLetter(at(text, i)) || !isLetter(at(text, i+1)) || !isDigit(at(text, i+2)) || !isDigit(at(text, i+3)) {
		return match{}
	}
	// Lower-case hex is far more often an id than an IBAN.
	if lower := text[i] >= 'a'; lower && text[i] <= 'f' && text[i+1] <= 'f' && at(text, i+group) != ' ' {
		return match{}
	}
	var found match
	remainder := 0
	for end, length := i+group, group; length < longest; {
		if length%group == 0 && at(text, end) == ' ' {
			end++
		}
		if !isAlphanumeric(at(text, end)) {
			break
		}
		remainder = mod97(remainder, text[end:end+1])
		end, length = end+1, length+1
		if length >= shortest && !isAlphanumeric(at(text, end)) && mod97(remainder, text[i:i+group]) == 1 {
			found = match{i, end}
		}
	}
	return found
}

// mod97 appends characters to a number kept modulo 97, counting A to Z as 10 to 35.
func mod97(remainder int, characters string) int {
	for _, c := range []byte(characters) {
		if isDigit(c) {
			remainder = (remainder*10 + int(c-'0')) % 97
		} else {
			remainder = (remainder*100 + int(c|0x20-'a') + 10) % 97
		}
	}
	return remainder
}
