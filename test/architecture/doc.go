// Package architecture holds the tests that keep the repository's layout and imports hexagonal.
package architecture
