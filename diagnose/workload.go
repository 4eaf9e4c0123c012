package diagnose

import (
	"regexp"
	"strings"
	"sync"
)

// generatedSuffix matches what controllers add to their owner's name. Their random parts have no
// vowels, and no 0, 1 or 3.
var generatedSuffix = sync.OnceValue(func() *regexp.Regexp {
	const letter = `[bcdfghjklmnpqrstvwxz24-9]`
	const template, schedule, index = `-` + letter + `{6,10}`, `-\d{8,10}`, `-\d{1,4}`
	const random = `-` + letter + `{5}`
	return regexp.MustCompile(`(` + template + `|` + schedule + `)(` + random + `)?$|(` + index + `)?` + random + `$|` + index + `$`)
})

// Workload guesses from p's name what it belongs to: "web" for the pods "web-5d8f7c9b6-x2x7k" and
// "web-0". The logs seldom name an owner.
func (p *Pod) Workload() string {
	if name, isStatic := strings.CutSuffix(p.Name, "-"+p.Node); isStatic && name != "" {
		return name
	}
	if suffix := generatedSuffix().FindStringIndex(p.Name); suffix != nil && suffix[0] > 0 {
		return p.Name[:suffix[0]]
	}
	return p.Name
}
