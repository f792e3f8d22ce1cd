package search

// Words cuts a text as the index does, and keeps the order and the repeats.
func Words(text string) (cut []string) {
	words(text, func(word []byte) { cut = append(cut, string(word)) })
	return cut
}
