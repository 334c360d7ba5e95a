package blueprint

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/mozillazg/go-unidecode"
)

// MaxNameLength keeps names usable as file names and identifiers.
const MaxNameLength = 60

var (
	lowerThenUpper = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	acronymThenCap = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	separators     = regexp.MustCompile(`[^a-z0-9]+`)
	validFieldName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*$`)
	timeOff        = regexp.MustCompile(`(sick|annual|employee|staff|parental|maternity|paternity|paid|medical)_leaves$`)
	validName      = regexp.MustCompile(`^[a-z][a-z0-9]*(_[a-z0-9]+)*$`)
)

// Snake turns any text into a name: "InvoiceLine" and "invoice line" give "invoice_line", "Größe" gives "grosse" and
// "2fa" gives "n_2fa". Text with no letter or digit gives "".
func Snake(text string) string {
	name := unidecode.Unidecode(text)
	name = acronymThenCap.ReplaceAllString(name, "${1}_${2}")
	name = lowerThenUpper.ReplaceAllString(name, "${1}_${2}")
	name = strings.Trim(separators.ReplaceAllString(strings.ToLower(name), "_"), "_")
	if name != "" && unicode.IsDigit(rune(name[0])) {
		name = "n_" + name
	}
	const roomForSuffix = 8 // a plural ending, "_id", or a number from Distinct
	return strings.TrimRight(name[:min(len(name), MaxNameLength-roomForSuffix)], "_")
}

// Singular returns the singular of a name, by its last word. A singular comes back unchanged.
func Singular(name string) string {
	if timeOff.MatchString(name) {
		return strings.TrimSuffix(name, "s")
	}
	return inflectLastWord(name, singularWord)
}

// Plural returns the plural of a name, by its last word. A plural comes back unchanged.
func Plural(name string) string { return inflectLastWord(name, pluralWord) }

func inflectLastWord(name string, inflect func(string) string) string {
	start := strings.LastIndexByte(name, '_') + 1
	if start == len(name) {
		return name
	}
	return name[:start] + inflect(name[start:])
}

// irregularNouns holds the nouns that the suffix rules get wrong, as "singular:plural", or one word if both are alike.
const irregularNouns = `person:people child:children man:men woman:women foot:feet tooth:teeth goose:geese mouse:mice
ox:oxen salesperson:salespeople salesman:salesmen criterion:criteria phenomenon:phenomena matrix:matrices
vertex:vertices alumnus:alumni cactus:cacti fungus:fungi quiz:quizzes axis:axes
analysis:analyses diagnosis:diagnoses thesis:theses crisis:crises hypothesis:hypotheses synopsis:synopses
taxon:taxa genus:genera stratum:strata spectrum:spectra curriculum:curricula memorandum:memoranda radius:radii
appendix:appendices automaton:automata louse:lice
syllabus:syllabuses muse:muses ruse:ruses alias:aliases atlas:atlases canvas:canvases gas:gases
bias:biases lens:lenses iris:irises
leaf:leaves shelf:shelves knife:knives life:lives wife:wives half:halves calf:calves loaf:loaves wolf:wolves
scarf:scarves thief:thieves elf:elves bookshelf:bookshelves midwife:midwives hoof:hooves sheaf:sheaves
larva:larvae pupa:pupae alga:algae vertebra:vertebrae nebula:nebulae bacterium:bacteria stimulus:stimuli nucleus:nuclei
hero:heroes potato:potatoes tomato:tomatoes echo:echoes volcano:volcanoes superhero:superheroes mango:mangoes
movie:movies cookie:cookies pie:pies tie:ties calorie:calories zombie:zombies selfie:selfies smoothie:smoothies
brownie:brownies hoodie:hoodies rookie:rookies goalie:goalies veggie:veggies
cache:caches niche:niches quiche:quiches headache:headaches tranche:tranches stomach:stomachs epoch:epochs tech:techs
menu:menus sku:skus guru:gurus cpu:cpus gpu:gpus bureau:bureaus haiku:haikus
taxi:taxis ski:skis api:apis kpi:kpis wiki:wikis emoji:emojis safari:safaris uri:uris bonsai:bonsais
species series news staff equipment information data metadata media feedback software hardware furniture luggage
baggage sheep fish deer cattle livestock aircraft spacecraft music money advice research homework personnel
merchandise jewelry jewellery clothing machinery gear analytics diabetes gps sms os dns dice`

var pluralOf, singularOf = irregularForms()

func irregularForms() (plurals, singulars map[string]string) {
	plurals, singulars = map[string]string{}, map[string]string{}
	for entry := range strings.FieldsSeq(irregularNouns) {
		singular, plural, _ := strings.Cut(entry, ":")
		plurals[singular] = cmp.Or(plural, singular)
		singulars[plurals[singular]] = singular
	}
	return plurals, singulars
}

func singularWord(word string) string {
	if singular, found := singularOf[word]; found {
		return singular
	}
	switch {
	case pluralOf[word] != "" || len(word) < 3 || endsWith(word, "ss", "us", "is"):
		return word
	case len(word) > 4 && endsWith(word, "ies"):
		return word[:len(word)-3] + "y"
	case endsWith(word, "sses", "shes", "ches", "xes", "zzes", "tzes"),
		len(word) > 4 && endsWith(word, "uses") && !endsWith(word, "ouses", "auses", "euses", "fuses", "abuses", "excuses", "misuses"):
		return word[:len(word)-2]
	}
	return strings.TrimSuffix(word, "s")
}

func pluralWord(word string) string {
	if plural, found := pluralOf[word]; found {
		return plural
	}
	switch {
	case singularWord(word) != word:
		return word
	case endsWith(word, "s", "sh", "ch", "x", "z"):
		return word + "es"
	case len(word) > 1 && endsWith(word, "y") && !endsWith(word, "ay", "ey", "oy", "uy"):
		return word[:len(word)-1] + "ies"
	}
	return word + "s"
}

func endsWith(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

// Distinct returns name, or else the first of name_2, name_3... that is not taken.
func Distinct(name string, taken func(string) bool) string {
	candidate := name
	for n := 2; taken(candidate); n++ {
		candidate = fmt.Sprintf("%s_%d", name, n)
	}
	return candidate
}
