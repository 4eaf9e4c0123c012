package arena

// expired is what text reads as once it has been overwritten, over and over.
const expired = "<expired:use-Clone>"

// Expire overwrites text that nobody may read any more, if this build [Overwrites].
func Expire(text []byte) {
	if !Overwrites {
		return
	}
	for done := copy(text, expired); done < len(text); {
		done += copy(text[done:], text[:done])
	}
}
