package openapi

import (
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
)

// words are names that mean one thing, in snake_case and with spaces between them.
type words string

func (w words) has(name string) bool {
	return slices.Contains(strings.Fields(string(w)), blueprint.Snake(name))
}

// What the parameters of a list are called.
const (
	limitWords  words = "limit per_page perpage page_size pagesize size page_limit max_results max_items items_per_page count take top"
	offsetWords words = "offset skip start start_index"
	pageWords   words = "page page_number page_num page_no page_index current_page"
	searchWords words = "q query search keyword keywords search_term search_text search_query"
	sortWords   words = "sort sort_by order_by orderby ordering sort_field"
)

// meaning is a fact, and what a property that holds it is called. The first that fits a name and a type counts.
type meaning struct {
	fact  blueprint.Fact
	names words
}

var listMeanings = []meaning{
	{blueprint.FactTotal, "total total_count total_items total_elements total_results total_records total_size count"},
	{blueprint.FactLimit, limitWords},
	{blueprint.FactPages, "pages total_pages page_count num_pages"},
	{blueprint.FactMore, "has_more has_next has_next_page more"},
	{blueprint.FactSucceeded, "success ok"},
}

var errorMeanings = []meaning{
	{blueprint.FactStatus, "code status status_code error_code http_status http_code"},
	{blueprint.FactMessage, messageWords},
	{blueprint.FactPhrase, "title status_text"},
	{blueprint.FactCode, "code error_code error error_type"},
	{blueprint.FactFailed, "success ok"},
}

const messageWords words = "message msg detail details description error_message error_description reason"
