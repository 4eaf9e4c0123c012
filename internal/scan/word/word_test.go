package word_test

import (
	"encoding/binary"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/word"
)

func TestTrailingNumber(t *testing.T) {
	const alphabet = "0179/:a\x00\xb0\xff" // digits, their neighbours, and bytes that could carry
	for i := range 10_000 {
		text := []byte{alphabet[i%10], alphabet[i/10%10], alphabet[i/100%10], alphabet[i/1000]}
		number := text[len(strings.TrimRight(string(text), word.Digits)):]
		want, err := strconv.Atoi("0" + string(number))
		require.NoError(t, err)
		value, digits := word.TrailingNumber(binary.LittleEndian.Uint32(text))
		require.Equal(t, [2]int{want, len(number)}, [2]int{value, digits}, "%q", text)
	}
}

func TestNonLetters(t *testing.T) {
	for c := range 256 {
		var want uint64
		if strings.IndexByte(word.Lower+word.Upper, byte(c)) < 0 {
			want = word.Highs
		}
		require.Equal(t, want, word.NonLetters(word.Ones*uint64(c)), "%q", c)
	}
}
