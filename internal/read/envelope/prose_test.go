package envelope

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Each rule has a prefix that it alone makes prose, and the nearest that is none.
func TestIsProse(t *testing.T) {
	for _, c := range []struct{ rule, prose, prefix string }{
		{"an open quote", `a1 "`, `"a1" `},
		{"an open backquote", "a1 `", "`a1` "},
		{"an open apostrophe", "a1 '", "'a1' "},
		{"an open curly quote", "a1 “", "“a1” "},
		{"an open bracket", "a1 [", "[a1] "},
		{"an open brace", "a1 {", "{a1} "},
		{"an open parenthesis", "a1 (", "(a1) "},
		{"a key", "a1= ", "a1=b "},
		{"a key of torn JSON", `"n":1 `, `"n" 1 `},
		{"values of torn JSON", `"a","b" `, `"a" "b" `},
		{"a common word", "says ", "etcd "},
		{"a capital", "Pluto ", "PLUTO "},
		{"a capital in a word", "Ab ", "A "},
		{"a past tense", "a1 crashed ", "crashed a1 "},
		{"a participle", "a1 crashing ", "a1 ping "},
		{"a comma", "etcd, ", "etcd: "},
		{"a full stop", "etcd. ", "etcd.1 "},
		{"another script", "журнал ", "→ "},
		{"three words", "one two three ", "one two a1 three "},
		{"three words, unless a time parts them", "09:15:02 one two three ", "one two 09:15:02 three "},
		{"three words, unless a sign parts them", ": one two three ", "one two : three "},
		{"two words and a colon", "one two: ", "09:15:02 one two: "},
		{"two words, of which both are plain", "one two: ", "a1 two: "},
		{"a heading of output", "stderr: ", "a1 stderr: "},
		{"a heading of output without a time", "stdout: ", "09:15:02 stdout: "},
		{"words outside brackets", "[a1] says ", "[a1 says so] "},
		{"words outside columns", "a1 | it says ", "it says | "},
		{"a column with a colon", "Output:\t", "Output\t"},
		{"a time counts in later columns", "a1 | one two: ", "09:15:02 | one two: "},
		{"more than a host before a process", "a1 Pluto k3s[812]: ", "Pluto k3s[812]: "},
	} {
		assert.True(t, isProse([]byte(c.prose)), "%s: %q", c.rule, c.prose)
		assert.False(t, isProse([]byte(c.prefix)), "%s: %q", c.rule, c.prefix)
	}
}

func TestPanicNeedsAPrefixWithoutWords(t *testing.T) {
	const phrase = "panic: boom"
	for prefix, comesOff := range map[string]bool{"04:20:11 ": true, "a.log:12:": true, "http2 ": false, "INFO ": false} {
		text, _ := unwrap(new(Guesser), prefix+phrase)
		assert.Equal(t, comesOff, text == phrase, prefix)
	}
}
