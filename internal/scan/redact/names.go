package redact

import (
	"bytes"
	"strings"
	"sync"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// A nameKind says which values of a field, a flag or a header are secret.
type nameKind uint8

const (
	harmless nameKind = iota
	// passwordName has a secret for any value.
	passwordName
	// tokenName is also a word of prose, and of Go's structs, which are left alone.
	tokenName
	// referenceName is "secret", whose value is often just the name of a Secret, or a struct.
	referenceName
	// payloadName holds an object of the API, or a part of one.
	payloadName
	// dataName does so if its value is a map.
	dataName
	// commandName is secret if its value has arguments, or is in the query of a URL.
	commandName
)

// nameEndings has the endings of the names whose values are secret. A space stands for a
// hyphen, an underscore or nothing. An ending of under minPhrase letters must be a whole word,
// so that "bypass" is no "pass".
var nameEndings = map[nameKind][]string{
	passwordName: {
		"password", "passwd", "passphrase", "pass", "pwd", "authorization", "cookie",
		"api key", "access key", "secret key", "private key", "certificate key", "encryption key", "account key", "key data",
	},
	tokenName:     {"token", "credential", "credentials", "signature", "sig", "auth"},
	referenceName: {"secret"},
	payloadName:   {"requestObject", "responseObject", "stringData"},
	dataName:      {"data"},
	commandName:   {"command", "cmd"},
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

// What can stand before and after a name. They make phrases of the names that are too short for one. A letter stands before
// the name in "dbPwd", and a digit in an escapedAmpersand. A dot is left out, for the signatures of images such as "sha256-0a1b.sig".
const (
	beforeName = " \n\t\"'`_-,;:=&?!#$%+<>@^|~{}([]" + word.Lower + word.Digits
	afterName  = "=:\"'\\, "
)

type ending struct {
	text string
	kind nameKind
}

// endings has each spelling of the nameEndings under its last letter.
var endings = sync.OnceValue(func() (byLastLetter *[32][]ending) {
	byLastLetter = new([32][]ending)
	for kind := passwordName; kind <= commandName; kind++ {
		for _, name := range nameEndings[kind] {
			list := &byLastLetter[name[len(name)-1]%32]
			*list = append(*list, ending{strings.ReplaceAll(name, " ", ""), kind})
			if strings.Contains(name, " ") {
				*list = append(*list, ending{strings.ReplaceAll(name, " ", "-"), kind}, ending{strings.ReplaceAll(name, " ", "_"), kind})
			}
		}
	}
	return byLastLetter
})

// nameRules returns the phrases at which a secret name may stand. The second byte of each is in the name.
func nameRules() (all []rule) {
	names := []string{bodyName, patchPrefix}
	for _, list := range endings() {
		for _, e := range list {
			names = append(names, e.text)
		}
	}
	for _, name := range names {
		phrases := []string{name}
		if len(name) < minPhrase {
			phrases = surround(phrases, "", afterName)
		}
		if len(phrases[0]) < minPhrase {
			phrases = surround(phrases, beforeName, "")
		}
		for _, phrase := range phrases {
			all = append(all, rule{phrase, hideNamedValue})
		}
	}
	return all
}

// surround returns each phrase with each byte of before in front, and with each of after behind.
func surround(phrases []string, before, after string) (longer []string) {
	for _, phrase := range phrases {
		for _, c := range before {
			longer = append(longer, string(c)+phrase)
		}
		for _, c := range after {
			longer = append(longer, phrase+string(c))
		}
	}
	return longer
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
	return i == 0 || !letters[name[i-1]] || (lowerCase[name[i-1]] && !lowerCase[name[i]])
}

// IsSecretField reports whether a field's whole value, which is not quoted, is a secret.
func IsSecretField(key, value []byte) bool {
	kind := kindOfName(key)
	return kind != harmless && kind.hides(key, value)
}

// IsSecretPair reports whether two fields in a row are a secret name and its value, as in
//
//	"variable-name":"ETCD_INITIAL_CLUSTER_TOKEN","variable-value":"..."
func IsSecretPair(firstValue, secondKey []byte) bool {
	return hasSuffixFold(secondKey, "value") && kindOfName(firstValue).isCredential()
}

func (k nameKind) isCredential() bool {
	return k == passwordName || k == tokenName || k == referenceName
}

// hides reports whether a value is secret under a name of this kind.
func (k nameKind) hides(name, value []byte) bool {
	switch string(value) {
	case "", "true", "false", "null", "nil", "<nil>", "[]", "{}", "<masked>", Mark:
		return false
	}
	switch k {
	case tokenName:
		return !isGoStruct(value)
	case referenceName:
		isReference := isJustSecret(name) && isObjectName(value)
		return !isReference && !isGoStruct(value) && !word.HasPrefix(value, "{")
	case dataName:
		return word.HasPrefix(value, "{") || word.HasPrefix(value, "map[")
	case commandName:
		isList := word.HasPrefix(value, "[") && !word.HasSuffix(value, "(nil)")
		return isList || bytes.Contains(value, []byte(" "))
	}
	return true
}

// isJustSecret tells "secret" from a name such as "client_secret", which never refers to a Secret.
func isJustSecret(name []byte) bool { return bytes.EqualFold(name, []byte("secret")) }

// isGoStruct reports whether value is like "&SecretVolumeSource{" or "(*v1.SecretVolumeSource)(nil)".
// The members of a struct are judged by their own names.
func isGoStruct(value text) bool {
	return value.has(0, "(*") || (value.has(0, "&") && value.has(value.span(nameBytes, 1, maxWord), "{"))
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
