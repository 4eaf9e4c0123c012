package redact

// A rule hides the secret, if there is one, that the phrase from start to end belongs to.
type rule func(f *Finder, start, end int)

// A cue is a phrase, and the rule to try wherever that stands.
type cue struct {
	phrase string
	rule   rule
}

// rules lists every kind of secret, but for the values of the names in secretNames. A phrase
// matches in upper and in lower case, and has at least minPhrase bytes.
var rules = []cue{
	// Stored values.
	{"value:", (*Finder).storedValue},
	{" Val:", (*Finder).storedValue},
	{"INSERT INTO ", (*Finder).sqlValues},
	{"Request Body:", (*Finder).loggedBody},
	{"Response Body:", (*Finder).loggedBody},
	{"ValueFrom:", (*Finder).environmentValue},

	// Credentials that are known by their shape.
	{"Bearer ", (*Finder).bearerToken},
	{"eyJhbGci", (*Finder).encodedWord},       // the start of most JWTs
	{"sha256~", (*Finder).encodedWord},        // OpenShift's tokens
	{"LS0tLS1CRUdJTi", (*Finder).encodedWord}, // "-----BEGIN" in base64
	{"-----BEGIN ", (*Finder).privateKey},
	{"invalid port ", (*Finder).passwordTakenForPort},

	// Commands that are run in a container.
	{"with command [", (*Finder).commandList},
	{"lifecycle hook ([", (*Finder).commandList},
	{"command ", (*Finder).quotedCommand},
	{"command timed out: ", (*Finder).quotedCommand},
	{"ExecSync ", (*Finder).execSyncCommand},
}

// signs are the rules that have just one byte to go by.
var signs = []cue{
	{"@", (*Finder).userInfo},
	{".", (*Finder).dottedToken},
	{"[", (*Finder).byteList},
	{"K", (*Finder).joinToken},
}
