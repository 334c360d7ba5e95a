package goal

// lineLead returns the lead of the line after the stop at the cursor. A line that is a whole sentence does not go on
// from the words before the colon, and no line goes on from "in Node.js:".
func (p *parser) lineLead() lead {
	isSentence := p.section != leadNone && p.Ahead(func() bool {
		p.Pos++
		if p.Word("each", "every") {
			return true
		}
		p.Accept("article")
		_, found := p.entityName()
		return found && p.Sees("verb", "copula", "modal", "belongs")
	})
	if isSentence || p.section == leadVia {
		return leadNone
	}
	return p.section
}
