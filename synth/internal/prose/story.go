package prose

import "strings"

// This file finds what people tell of themselves. A clause is such a story only if it has a sign of being one, and no
// word that a rule, a wish or a fact about the data would have.

// stories leaves them out. After the first word for a project, only what people say of their skills is one.
func (t *talker) stories() {
	isEarly, isForSite := true, t.says("site")
	if !t.says("project") && !isForSite {
		return
	}
	for t.Pos = 0; !t.Done(); {
		start := t.Pos
		if t.atClause() && t.Try(func() bool { return t.story(isEarly, isForSite) }) {
			t.setAside(start)
			t.storyEnd = t.Pos
			continue
		}
		if !t.Accept("old way") {
			isEarly = isEarly && !t.Sees("project", "site")
			t.Pos++
		}
	}
}

// setAside leaves out the words from a position up to the cursor, and notes them as background.
func (t *talker) setAside(start int) bool {
	isCut := t.cut(start, "")
	if isCut {
		t.talk.Stories = append(t.talk.Stories, strings.Join(strings.Fields(t.Text[t.Tokens[start].Start:t.Token(-1).End]), " "))
	}
	return isCut
}

func (t *talker) says(c Class) bool {
	_, found := t.lexicon.LookupWithin(c, t.Words(0, len(t.Tokens)))
	return found
}

// story accepts one clause. What a site's owner does is the site's content, and so no background.
func (t *talker) story(isEarly, isForSite bool) bool {
	start := t.Pos
	if !isWord(t.Peek(0)) || t.Sees("joint") {
		return false
	}
	t.Accept("story label")
	isTold := isEarly && !isForSite && t.Try(t.occupation)
	var free []string
	for !t.atStoryEnd() {
		switch {
		case t.Accept("unskilled"), t.Try(t.age), isEarly && t.Accept("old way", "trouble"), isEarly && !isForSite && t.Accept("life"):
			isTold = true
		case t.Accept("harmless"), t.Try(t.roughCount):
		case t.Sees("no story", "project", "site", "number") || !isPlainWord(t.Peek(0)) || t.Pos-start > Lookahead/3 || !isEarly && len(free) > 3:
			return false
		default:
			free = append(free, t.Peek(0))
			t.Pos++
		}
	}
	return isTold && !t.asks(strings.Join(free, " "))
}

func isPlainWord(word string) bool {
	return isWord(word) && !strings.ContainsAny(word, "0123456789./_")
}

// atStoryEnd reports whether a clause ends here. It goes on over the "and" of "my wife and I" and of "sheep and goats".
func (t *talker) atStoryEnd() bool {
	if t.At("and") && (t.Peek(-2) == "my" && t.Peek(1) == "i" || t.Peek(2) == Stop || t.Peek(2) == ",") {
		return false
	}
	return t.At(Stop, ",", "-") || t.Sees("joint") && !t.Sees("harmless")
}

// occupation accepts "I teach" and "our sailing club lends out".
func (t *talker) occupation() bool {
	goesOn := t.Peek(-1) == "and" && t.storyEnd == t.Pos-1
	if !t.Word("i", "we") && (t.At("the") || !t.Try(t.ourOwn)) && !goesOn {
		return t.Accept("identity")
	}
	t.Skip("adverb")
	return t.Accept("occupation")
}

func (t *talker) ourOwn() bool {
	if !t.Word("my", "our", "the") {
		return t.Accept("department")
	}
	for range 3 {
		if t.Accept("organisation") {
			t.Skip("organisation")
			return true
		}
		if !isPlainWord(t.Peek(0)) || t.Sees("no story", "joint") {
			return false
		}
		t.Pos++
	}
	return false
}

// age accepts "I'm 74".
func (t *talker) age() bool {
	if !t.Word("i'm") && (!t.Word("i") || !t.Word("am")) {
		return false
	}
	_, found := t.Number()
	return found && t.atStoryEnd()
}

// roughCount accepts a number that can be no limit: "about forty", "ten years", "since 2004".
func (t *talker) roughCount() bool {
	isDated := t.Peek(-1) == "since" || t.Peek(-1) == "from"
	isRough := t.Accept("roughly")
	n, found := t.Number()
	return found && (isRough || isDated && 1800 < n && n < 2100 || t.Accept("counted"))
}
