package number_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/internal/scan/number"
)

// check compares what read makes of each key with the value and the text that is left.
func check[T any](t *testing.T, read func([]byte) (T, int), cases map[string]string) {
	t.Helper()
	for in, want := range cases {
		v, n := read([]byte(in))
		assert.Equal(t, want, fmt.Sprintf("%v|%s", v, in[n:]), in)
	}
}

func TestUint(t *testing.T) {
	check(t, number.Uint, map[string]string{
		"": "0|", "007]": "7|]", "-1": "0|-1", "12345678:": "12345678|:",
		"18446744073709551615 ": "18446744073709551615| ", "18446744073709551616": "0|18446744073709551616",
	})
}

func TestInt(t *testing.T) {
	check(t, number.Int, map[string]string{
		"-": "0|-", "-1,": "-1|,", "-9223372036854775808": "-9223372036854775808|", "9223372036854775808": "0|9223372036854775808",
	})
}

func TestSmall(t *testing.T) {
	check(t, number.Small, map[string]string{"2147483647]": "2147483647|]", "2147483648]": "0|2147483648]"})
}

func TestFieldDuration(t *testing.T) {
	check(t, number.FieldDuration, map[string]string{
		"1.5s": "1.5s|", "0.101501094": "101.501094ms|", "1": "1s|", "9.5e-05": "95µs|", "1e-9": "1ns|", "": "0s|",
		"250000000": "0s|250000000", "1.5s,": "0s|1.5s,", "1.": "0s|1.", "-1": "0s|-1", "1e-": "0s|1e-",
	})
}

func TestHex(t *testing.T) {
	check(t, number.Hex, map[string]string{
		"fF at": "255| at", "g": "0|g", "@": "0|@", "ffffffffffffffff": "18446744073709551615|", "10000000000000000": "0|10000000000000000",
	})
}

func TestDuration(t *testing.T) {
	check(t, number.Duration, map[string]string{
		"1m2.5s)": "1m2.5s|)", "261.007µs, ": "261.007µs|, ", "700ms (": "700ms| (", "1s2": "1s|2", "0": "0s|", "5": "0s|5", "2562048h": "0s|2562048h",
	})
}
