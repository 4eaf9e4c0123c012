package conformance

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/quote"
)

func stringValue(s string) kubelog.Value { return kubelog.StringValue([]byte(s)) }

func TestDurationsAgreeWithTime(t *testing.T) {
	texts := rapid.OneOf(
		rapid.Map(anyDuration, time.Duration.String),
		rapid.StringMatching(`[-+]?([0-9]{0,20}(\.[0-9]{0,22})?(ns|us|µs|μs|ms|s|m|h|d|)){1,3}`),
	)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		want, err := time.ParseDuration(text)
		got, ok := stringValue(text).Duration()
		require.Equal(t, err == nil, ok)
		require.Equal(t, want, got)
	})
}

func TestIntegersAgreeWithStrconv(t *testing.T) {
	texts := rapid.StringMatching(`-?0*([0-9]{0,21}|922337203685477580[0-9]|1844674407370955161[0-9])x?`)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		signed, ok := stringValue(text).Int64()
		want, err := strconv.ParseInt(text, 10, 64)
		require.Equal(t, err == nil, ok)
		require.True(t, !ok || signed == want)

		unsigned, ok := stringValue(text).Uint64()
		wantUnsigned, err := strconv.ParseUint(text, 10, 64)
		require.Equal(t, err == nil, ok)
		require.True(t, !ok || unsigned == wantUnsigned)
	})
}

func TestTimesComeBack(t *testing.T) {
	layouts := rapid.SampledFrom([]string{
		time.RFC3339, time.RFC3339Nano, "2006-01-02T15:04:05.000Z0700", "2006-01-02T15:04:05.999999Z0700", "2006-01-02T15:04:05.000000Z0700",
		"2006-01-02 15:04:05.999999999 -0700 MST",
	})
	rapid.Check(t, func(t *rapid.T) {
		layout := layouts.Draw(t, "layout")
		text := anyInstant.Draw(t, "instant").Format(layout)
		want, err := time.Parse(layout, text)
		require.NoError(t, err)
		got, ok := stringValue(text).Time()
		require.True(t, ok, text)
		require.Equal(t, want.Format(time.RFC3339Nano), got.Format(time.RFC3339Nano))
	})
}

func TestImpossibleTimesAgreeWithTime(t *testing.T) {
	texts := rapid.StringMatching(`(1900|1969|2000|2023|2024|2100|9999)-(02|[01][0-9])-(29|[0-3][0-9])T[0-2][0-9]:[0-6][0-9]:[0-5][0-9](\.[0-9]{1,12})?(Z|[-+](0[0-9]|1[0-4]):(00|30|45))`)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		want, err := time.Parse(time.RFC3339, text)
		got, ok := stringValue(text).Time()
		require.Equal(t, err == nil, ok)
		require.True(t, want.Equal(got), "got %v", got)
	})
}

func TestEpochsComeBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := anyInstant.Draw(t, "instant")
		digits := strconv.FormatInt(want.UnixNano(), 10)
		point := len(digits) - rapid.SampledFrom([]int{0, 3, 6, 9}).Draw(t, "decimals")
		got, ok := kubelog.JSONValue([]byte(strings.TrimSuffix(digits[:point]+"."+digits[point:], "."))).Time()
		require.True(t, ok)
		require.WithinDuration(t, want, got, 0)
	})
}

func TestUnquotingAgreesWithStrconv(t *testing.T) {
	// strconv turns bytes that are not UTF-8 into U+FFFD, where kubelog keeps them,
	// and it refuses \', which protobuf may write.
	texts := rapid.OneOf(
		rapid.Map(anyText, strconv.Quote), rapid.Map(anyText, strconv.QuoteToASCII),
		rapid.StringMatching(`"([a-zé \t]|\\[abfnrtv"\\q]|\\[0-4][0-8][0-7]|\\x[0-9a-gA-F]{2}|\\u[dD0f][0-9a-f]{3}|\\U00[01][01][0-9a-f]{4}){0,4}"?`),
	)
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		want, err := strconv.Unquote(text)
		got, n, problem := quote.Read([]byte(text), new([]byte))
		require.Equal(t, err == nil, problem == "", problem)
		require.Equal(t, len(text), n)
		if err == nil {
			require.Equal(t, want, string(got))
		}
	})
}
