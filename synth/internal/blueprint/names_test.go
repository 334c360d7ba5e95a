package blueprint_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"forge/synth/internal/blueprint"
)

func TestInflection(t *testing.T) {
	for singular, plural := range map[string]string{
		"taxon": "taxa", "minibus": "minibuses", "syllabus": "syllabuses", "virus": "viruses", "greenhouse": "greenhouses", "clause": "clauses", "fuse": "fuses", "use": "uses",
		"task": "tasks", "person": "people", "status": "statuses", "species": "species", "series": "series",
		"equipment": "equipment", "staff": "staff", "news": "news", "quiz": "quizzes", "bus": "buses",
		"address": "addresses", "category": "categories", "day": "days", "movie": "movies", "box": "boxes",
		"course": "courses", "house": "houses", "hive": "hives", "shelf": "shelves", "menu": "menus", "human": "humans",
		"leaf": "leaves", "tea_leaf": "tea_leaves", "sick_leave": "sick_leaves", "larva": "larvae", "dice": "dice",
		"invoice_line": "invoice_lines", "sales_person": "sales_people", "diagnosis": "diagnoses", "": "",
	} {
		for _, form := range []string{singular, plural} {
			assert.Equal(t, singular, blueprint.Singular(form))
			assert.Equal(t, plural, blueprint.Plural(form))
		}
	}
}

func TestSnake(t *testing.T) {
	for text, name := range map[string]string{
		"InvoiceLine": "invoice_line", "invoice line": "invoice_line", "Größe": "grosse", "2fa": "n_2fa", "!?": "",
	} {
		assert.Equal(t, name, blueprint.Snake(text))
	}
}
