package redact

// A rule hides the secret, if there is one, that a phrase belongs to.
type rule struct {
	phrase string
	// hide is tried wherever the phrase stands, which is from start to end.
	hide func(f *Finder, start, end int)
}

// rules lists every kind of secret, but for the values of the names in nameEndings. A phrase
// matches in upper and in lower case, and has at least minPhrase bytes.
var rules = []rule{
	// Stored values.
	{"value:", hideStoredValue},
	{" Val:", hideStoredValue},
	{"INSERT INTO ", hideSQLValues},
	{"Request Body:", hideLoggedBody},
	{"Response Body:", hideLoggedBody},
	{"{Name:", hideVariable},
	{"KeyValue{Key:", hideVariable},

	// Credentials that are known by their shape.
	{"parse ", hideUnparsedPassword},
	{"--user", hideUserPassword},
	{"curl -u", hideUserPassword},
	{"agent -t ", hideNextWord}, // k3s's short form of --token
	{"server -t ", hideNextWord},
	{"Bearer ", hideBearerToken},
	{"eyJhbGci", hideEncodedWord},       // the start of most JWTs
	{"sha256~", hideEncodedWord},        // OpenShift's tokens
	{"LS0tLS1CRUdJTi", hideEncodedWord}, // "-----BEGIN" in base64
	{"-----BEGIN ", hidePrivateKey},

	// Commands that are run in a container.
	{"with command [", hideCommandList},
	{"lifecycle hook ([", hideCommandList},
	{"Args:[", hideArguments},
	{"command ", hideQuotedCommand},
	{"command timed out: ", hideQuotedCommand},
	{"ExecSync ", hideExecSyncCommand},
	{"exec: ", hideMissingExecutable},
}

// oneByteRules are those that have just one byte for a phrase.
var oneByteRules = []rule{
	{"@", hideUserInfo},
	{".", hideDottedToken},
	{"[", hideByteList},
	{"K", hideJoinToken},
}
