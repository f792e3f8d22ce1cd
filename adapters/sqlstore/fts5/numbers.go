package fts5

// SQLite's varints have seven bits a byte, the highest first. A ninth byte, which no count here needs, would have eight.
const numberBits = 8 * 7

func appendNumber(dst []byte, n int64) []byte {
	if n < 0x80 {
		return append(dst, byte(n))
	}
	shift := 7
	for n>>shift >= 0x80 {
		shift += 7
	}
	for ; shift > 0; shift -= 7 {
		dst = append(dst, byte(n>>shift)|0x80)
	}
	return append(dst, byte(n)&0x7f)
}

func appendNumbers(dst []byte, numbers ...int64) []byte {
	for _, n := range numbers {
		dst = appendNumber(dst, n)
	}
	return dst
}

func parseNumbers(encoded []byte) (numbers []int64, ok bool) {
	n, bits := int64(0), 0
	for _, b := range encoded {
		if n, bits = n<<7|int64(b&0x7f), bits+7; bits > numberBits {
			return nil, false
		}
		if b < 0x80 {
			numbers, n, bits = append(numbers, n), 0, 0
		}
	}
	return numbers, bits == 0
}
