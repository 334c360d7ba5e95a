package prose

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
)

func TestTheLongestPhraseWinsAndThenTheFirstListed(t *testing.T) {
	l := NewLexicon(fstest.MapFS{"vocabulary/a.txt": {Data: []byte(`
		[paint = any]
		(the|) colo(u|)r(s|) (of it|of|), hue
		color = later
		(dark |)shade( of grey|) = shade
		[other]
		hue of it`)}})
	for text, want := range map[string]string{
		"the colours of it all": "the colours of it=any", "color": "color=any", "colour of": "colour of=any", "hue of it": "hue=any",
		"dark shade of green": "dark shade=shade", "shade of grey": "shade of grey=shade", "the": "=", "dark": "=", "col": "=", "": "=",
	} {
		words := strings.Fields(text)
		length, value := l.Longest("paint", wordsOf(words))
		assert.Equal(t, want, strings.Join(words[:length], " ")+"="+value)
		assert.Equal(t, text != "" && length == len(words), l.Is("paint", words...), text)
	}
	assert.Equal(t, []bool{true, true, false, false}, []bool{l.Begins("colours"), l.Knows("grey"), l.Begins("grey"), l.Knows("green")})
}

func TestMarkupGoesExceptInAQuotation(t *testing.T) {
	l := NewLexicon(fstest.MapFS{})
	assert.Equal(t, "Code: kind (\"a__b\", \"x**2\", \"a`b\")", l.tidy("**Code**: `kind` (\"a__b\", \"x**2\", \"a`b\")"))
}
