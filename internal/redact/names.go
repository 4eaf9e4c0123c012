package redact

import (
	"strings"
	"sync"

	"github.com/kubelog/kubelog/internal/word"
)

// A nameKind says which values of a field, a flag or a header are secret.
type nameKind uint8

const (
	harmless nameKind = iota
	// passwordName has a secret for any value.
	passwordName
	// tokenName is also a word of prose, and the name of structs, which are left alone.
	tokenName
	// secretName is a tokenName whose value is often just the name of a Secret.
	secretName
	// payloadName holds an object of the API, or a part of one.
	payloadName
	// dataName does so if its value is a map.
	dataName
	// commandName is secret if its value is a list, or is in the query of a URL.
	commandName
)

// secretNames has the endings of the names whose values are secret. A space stands for a
// hyphen, an underscore or nothing. An ending of under minPhrase letters must be a whole word,
// so that "bypass" is no "pass".
var secretNames = map[nameKind][]string{
	passwordName: {
		"password", "passwd", "passphrase", "pass", "pwd", "authorization", "cookie",
		"api key", "access key", "secret key", "private key", "certificate key", "encryption key", "account key", "key data",
	},
	tokenName:   {"token", "credential", "credentials", "signature", "sig", "auth"},
	secretName:  {"secret"},
	payloadName: {"requestObject", "responseObject", "stringData"},
	dataName:    {"data"},
	commandName: {"command", "cmd"},
}

// The names that are known as a whole, or by their start.
const (
	// bodyName is that of a request or a response in client-go's structured lines.
	bodyName = "body"
	// patchPrefix starts the audit annotations with what a webhook wrote into an object.
	patchPrefix = "patch.webhook.admission.k8s.io/"
	// latencyPrefix starts those with a duration, such as that of the authorization.
	latencyPrefix = "apiserver.latency.k8s.io/"
)

// shortNamePhrases find the names that are too short to be phrases themselves. The second
// byte of each is in the name.
var shortNamePhrases = []string{
	"pass=", "pass:", `pass"`, `pass\`, "pass,", "-pass ", "_pwd=", ";pwd=", " pwd=", `"pwd"`, `"pwd\`,
	"&sig=", "?sig=", "6sig=", "auth=", `auth"`, `auth\`,
	`"data`, "data:", "data=", "body=", `"body`, "cmd=[", `cmd="`, `cmd":`, `cmd\"`,
}

type ending struct {
	text string
	kind nameKind
}

// endings has each spelling of the secretNames under its last letter.
var endings = sync.OnceValue(func() (byLastLetter *[32][]ending) {
	byLastLetter = new([32][]ending)
	for kind := passwordName; kind <= commandName; kind++ {
		for _, name := range secretNames[kind] {
			list := &byLastLetter[name[len(name)-1]%32]
			*list = append(*list, ending{strings.ReplaceAll(name, " ", ""), kind})
			if strings.Contains(name, " ") {
				*list = append(*list, ending{strings.ReplaceAll(name, " ", "-"), kind}, ending{strings.ReplaceAll(name, " ", "_"), kind})
			}
		}
	}
	return byLastLetter
})

// nameCues returns the phrases at which a secret name may stand.
func nameCues() (cues []cue) {
	for _, list := range endings() {
		for _, e := range list {
			if len(e.text) >= minPhrase {
				cues = append(cues, cue{e.text, (*Finder).namedValue})
			}
		}
	}
	for _, phrase := range shortNamePhrases {
		cues = append(cues, cue{phrase, (*Finder).namedValue})
	}
	return append(cues, cue{patchPrefix, (*Finder).namedValue})
}

func kindOfName(name []byte) nameKind {
	switch {
	case len(name) == 0, word.HasPrefix(name, latencyPrefix):
		return harmless
	case word.HasPrefix(name, patchPrefix), string(name) == bodyName:
		return payloadName
	}
	for _, e := range endings()[name[len(name)-1]%32] {
		if hasSuffixFold(name, e.text) && (len(e.text) >= minPhrase || startsWord(name, len(name)-len(e.text))) {
			return e.kind
		}
	}
	return harmless
}

// startsWord reports whether a word starts at name[i], as in "db_pass" and "dbPass".
func startsWord(name []byte, i int) bool {
	return i == 0 || !letters[name[i-1]] || lowerCase[name[i-1]] && !lowerCase[name[i]]
}

// IsSecretField reports whether a field's whole value, which is not quoted, is a secret.
func IsSecretField(key, value []byte) bool {
	kind := kindOfName(key)
	return kind != harmless && kind.hides(value, word.HasPrefix(value, "{"))
}

// IsSecretPair reports whether two fields in a row are a secret name and its value, as in
//
//	"variable-name":"ETCD_INITIAL_CLUSTER_TOKEN","variable-value":"..."
func IsSecretPair(firstValue, secondKey []byte) bool {
	return hasSuffixFold(secondKey, "value") && kindOfName(firstValue).isCredential()
}

func (k nameKind) isCredential() bool { return k == passwordName || k == tokenName || k == secretName }

// hides reports whether a value is secret under a name of this kind. A struct is a value with
// named members, which are judged by their own names.
func (k nameKind) hides(value []byte, isStruct bool) bool {
	switch string(value) {
	case "", "true", "false", "null", "nil", "<nil>", "[]", "{}", "<masked>", Mark:
		return false
	}
	switch k {
	case tokenName:
		return !isStruct
	case secretName:
		return !isStruct && !isObjectName(value)
	case dataName:
		return word.HasPrefix(value, "{") || word.HasPrefix(value, "map[")
	case commandName:
		return word.HasPrefix(value, "[") && !word.HasSuffix(value, "(nil)")
	}
	return true
}

var objectNameBytes = word.NewClass(word.Lower + word.Digits + "-.")

// isObjectName reports whether value is like "kube-system/k3s-serving".
func isObjectName(value []byte) bool {
	slash := objectNameBytes.Span(value)
	if slash == 0 || !word.HasPrefix(value[slash:], "/") {
		return false
	}
	name := value[slash+1:]
	return objectNameBytes.Span(name) == len(name)
}
