package pattern

import "strings"

// A role is what a word tells about its neighbours.
type role uint8

const (
	other       role = iota
	preposition      // a name may follow
	connective       // any other small word that ends a noun phrase
	article
	waiting // what follows its "for" is a condition, and no name
	failed

	// From here on, a word can set off a rule.

	kind    // a kind of thing that has a name
	subject // "for", the preposition that a statement's subject follows
	literal // a value, though it is spelled like a word
)

func (r role) isPreposition() bool { return r == preposition || r == subject }

func (r role) followsNoun() bool { return r.isPreposition() || r == connective || r == failed }

// vocabulary has single words of English and of Kubernetes, and no message.
var vocabulary = [...]string{
	preposition: "from of in on at by with via into",
	connective:  "to and or but as is are was were has have does did not will because after before since due that which when while",
	article:     "a an the this its all any no",
	kind:        "namespace node pod container service deployment job volume secret configmap lease lock user host member plugin resource cacher controller",
	waiting:     "wait waits waited waiting Wait Waited Waiting",
	failed:      "failed",
	subject:     "for",
	literal: "true false Mon Tue Wed Thu Fri Sat Sun Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec " +
		// The core group's resources have no dots to give them away.
		"configmaps limitranges persistentvolumeclaims persistentvolumes podtemplates " +
		"replicationcontrollers resourcequotas serviceaccounts",
}

// A dictionary finds the short words of the vocabulary without a search, which would
// cost more than all else that is done with a word.
type dictionary struct {
	// short has each word of under eight letters, as in package word and with its
	// role in the last byte, at the slot that it hashes to. No two share one.
	short      [1 << slotBits]uint64
	multiplier uint64
	long       map[string]role // has the others
}

const slotBits = 10

var roles = newDictionary()

func newDictionary() dictionary {
	d := dictionary{long: map[string]role{}}
	var short []uint64
	for r, words := range vocabulary {
		for w := range strings.FieldsSeq(words) {
			if len(w) < 8 {
				short = append(short, pack([]byte(w))|uint64(r)<<56)
			} else {
				d.long[w] = role(r)
			}
		}
	}
	const golden = 0x9e3779b97f4a7c15
	for d.multiplier = golden; !d.fillSlots(short); {
		d.multiplier += 2 * golden % (1 << 64)
	}
	return d
}

// fillSlots reports whether d's multiplier gives each of the words a slot of its own.
func (d *dictionary) fillSlots(words []uint64) bool {
	clear(d.short[:])
	for _, w := range words {
		slot := d.slot(w << 8 >> 8)
		if *slot != 0 {
			return false
		}
		*slot = w
	}
	return true
}

func (d *dictionary) slot(packed uint64) *uint64 {
	return &d.short[packed*d.multiplier>>(64-slotBits)]
}

// pack returns a word of under eight letters as a number.
func pack(w []byte) (packed uint64) {
	for i, c := range w {
		packed |= uint64(c) << (8 * i)
	}
	return packed
}

func shortRole(packed uint64) role {
	found := *roles.slot(packed)
	if found<<8>>8 != packed {
		found = 0
	}
	return role(found >> 56)
}

// roleOf returns the role of a word.
func roleOf(w []byte) role {
	if len(w) < 8 {
		return shortRole(pack(w))
	}
	return roles.long[string(w)]
}

// isTerm reports whether text is a word in spite of its digits. No rule tells
// x509 and etcd3 from the hosts x1 and node3.
func isTerm(text []byte) bool {
	var folded [len("ip6tables")]byte
	if len(text) > len(folded) {
		return false
	}
	for i, c := range text {
		folded[i] = c | 0x20
	}
	switch string(folded[:len(text)]) {
	case "x509", "k8s", "k3s", "k0s", "rke2", "etcd2", "etcd3", "ipv4", "ipv6", "ip6tables", "tcp4", "tcp6", "http2",
		"oauth2", "sha1", "sha256", "sha512", "md5", "crc32", "base64", "utf8", "int32", "int64", "uint32", "uint64",
		"float64", "amd64", "arm64", "ext4", "s3", "ec2", "sqlite3":
		return true
	}
	return false
}
