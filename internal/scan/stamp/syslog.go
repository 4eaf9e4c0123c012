package stamp

import (
	"bytes"
	"strings"
	"sync"
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Syslog reads "Mar  7 09:15:02", with an optional fraction. journalctl prints
// the month in its reader's language, so any short word will do for one.
func Syslog(b []byte) (t time.Time, lacks Lacks, n int) {
	month, day, n := anyDate(b)
	if n == 0 {
		return time.Time{}, 0, 0
	}
	lacks = NoYear | NoZone
	if month == 0 {
		month, lacks = 1, lacks|NoMonth
	}
	t, n = clockOn(0, month, day, b, n)
	return t, lacks, n
}

// anyDate reads a word, a day and a space, however they are padded.
func anyDate(b []byte) (month, day, n int) {
	const longest = 48
	b = b[:min(len(b), longest)]
	name := word.SkipSpaces(b)
	if len(b)-len(name) > 2 { // an indent, not the padding of 3月
		return 0, 0, 0
	}
	name = bytes.TrimPrefix(name, []byte("de "))            // Catalan
	name, numbered := bytes.CutPrefix(name, []byte("Thg ")) // Vietnamese, which numbers its months
	end := word.Index(name, 0, ' ')
	if !numbered && !monthLike(name[:end]) {
		return 0, 0, 0
	}
	rest := word.SkipSpaces(name[end:])
	day, size := number.Small(rest)
	if size == 0 || size > 2 || !word.HasPrefix(rest[size:], " ") {
		return 0, 0, 0
	}
	return localMonth(name[:end]), day, len(b) - len(rest) + size + 1
}

// monthLike reports whether name is letters of some script, or digits before
// such letters.
func monthLike(name []byte) bool {
	for i, c := range name {
		switch {
		case c >= 0x80, c|0x20-'a' < 26: // a letter
		case c == '.' && i > 0: // as in janv.
		case word.IsDigit(c) && i <= 1 && name[len(name)-1] >= 0x80: // as in 10月
		default:
			return false
		}
	}
	return len(name) >= 2
}

// englishMonth returns the month whose first three letters b starts with, or 0.
func englishMonth(b []byte) int {
	if b[0] > 'Z' { // as most words are
		return 0
	}
	at := strings.Index("JanFebMarAprMayJunJulAugSepOctNovDec", string(b[:3]))
	if at%3 != 0 { // not found, or across two names
		return 0
	}
	return at/3 + 1
}

// months has the abbreviations that mean one month in every language that uses
// them. Czech "lis" and Croatian "lis" differ, for one, and are left out.
var months = sync.OnceValue(func() map[string]int {
	m := map[string]int{}
	for i, names := range []string{
		"jan janv ene gen sty jän янв січ oca tammi",
		"feb févr fév fev lut febr фев лют şub helmi",
		"mar mars mär mrt márc мар бер maalis",
		"apr avr avril abr kwi ápr апр кві nis huhti",
		"may mai mag mei maj máj мая май тра touko",
		"jun juin giu cze juni jún июн чер haz kesä",
		"jul juil lug juli júl июл лип tem heinä",
		"aug août ago sie авг сер ağu elo",
		"sep sept set wrz szept сен вер eyl syys",
		"oct okt ott out paź окт жов eki loka",
		"nov ноя лис kas marras",
		"dec déc dez dic des gru дек гру ara joulu",
	} {
		for name := range strings.FieldsSeq(names) {
			m[name] = i + 1
			m[strings.ToUpper(string([]rune(name)[:1]))+string([]rune(name)[1:])] = i + 1
		}
	}
	return m
})

// localMonth returns the month that name stands for, or 0.
func localMonth(name []byte) int {
	if month, n := number.Small(name); n > 0 && month <= 12 { // 3月, 3월
		return month
	}
	if len(name) == 3 {
		if month := englishMonth(name); month > 0 {
			return month
		}
	}
	return months()[string(bytes.TrimSuffix(name, []byte(".")))]
}

// MonthFirst reads stern's short form, 03-07 09:15:02.
func MonthFirst(b []byte) (t time.Time, n int) {
	if !word.HasShape(b, "00-00 ") {
		return time.Time{}, 0
	}
	return clockOn(0, two(b), two(b[3:]), b, 6)
}
