package suite

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/sample"
)

func (e *entity) addList() {
	r := e.table.Route(blueprint.List, "")
	if r == nil {
		return
	}
	rows := e.table.Sorted(e.table.Rows, "")
	lists := func(query string, rows []sample.Row) call {
		return answers(send("GET", strings.TrimSuffix(r.Path+"?"+query, "?")), r.Status, e.keys(rows))
	}
	e.add("list", e.seedAll(), steps(lists("", rows)), e.routeNeeds(*r)...)
	e.add("list_pages", e.seedAll(), steps(
		lists("limit=1", rows[:1]), lists("limit=1&offset=1", rows[1:min(2, len(rows))]), lists(fmt.Sprint("offset=", len(rows)), nil),
	), e.need(blueprint.NeedPagination, ""))
	_, most := e.table.Page()
	e.add("list_refuses_bad_parameters", nil, steps(
		refuses(send("GET", r.Path+"?limit=0&offset=-1&sort=no-such-field&q=%00"), "limit", "offset", "sort", "q"),
		refuses(send("GET", fmt.Sprintf("%s?limit=%d&offset=%s", r.Path, most+1, strings.Repeat("9", 20))), "limit", "offset"),
	), e.need(blueprint.NeedValidation, ""))

	var filters, sorts []call
	filtered, sorted := []string{""}, []string{""}
	for i := range e.table.Fields {
		f := &e.table.Fields[i]
		if e.table.Filter(f) == "" || f.Auto == blueprint.AutoComputed {
			continue
		}
		if query, found := e.filter(f, rows); query != "" {
			filters, filtered = append(filters, lists(query, found)), append(filtered, f.Name)
		}
		order := []string{"-", ""}[len(sorts)%2] + f.Name
		sorts, sorted = append(sorts, lists("sort="+order, e.table.Sorted(rows, order))), append(sorted, f.Name)
	}
	e.add("list_filters", e.seedAll(), filters, e.fieldNeeds(blueprint.NeedFilter, filtered)...)
	e.add("list_sorts", e.seedAll(), sorts, e.fieldNeeds(blueprint.NeedSort, sorted)...)

	var searches []call
	terms, searched := e.terms()
	for _, term := range terms {
		searches = append(searches, lists("q="+url.QueryEscape(term), slices.DeleteFunc(slices.Clone(rows), func(row sample.Row) bool {
			return !slices.ContainsFunc(e.table.Fields, func(f blueprint.Field) bool {
				text, _ := row[f.Name].(string)
				return f.IsText() && strings.Contains(strings.ToLower(text), strings.ToLower(term))
			})
		})))
	}
	e.add("list_searches", e.seedAll(), searches, e.fieldNeeds(blueprint.NeedSearch, append(searched, ""))...)
}

// filter returns a query for the last sample's value of a field, and the rows that it finds.
func (e *entity) filter(f *blueprint.Field, rows []sample.Row) (query string, found []sample.Row) {
	values := []any{e.last[f.Name]}
	if f.Repeats {
		values = append(values, e.table.Rows[0][f.Name])
	}
	parameters := url.Values{}
	for _, value := range values {
		if text := spelled(value); value != nil && f.IgnoreCase && f.IsText() && isPlainASCII(text) {
			parameters.Add(e.table.Filter(f), strings.ToUpper(text))
		} else if value != nil {
			parameters.Add(e.table.Filter(f), text)
		}
	}
	return parameters.Encode(), slices.DeleteFunc(slices.Clone(rows), func(row sample.Row) bool {
		return row[f.Name] == nil || !slices.Contains(values, row[f.Name])
	})
}

// terms returns texts to search for, and the fields that they come from. The text of a computed field is not known,
// and could hold any of them.
func (e *entity) terms() (terms, fields []string) {
	if slices.ContainsFunc(e.table.Fields, func(f blueprint.Field) bool { return f.IsText() && f.Auto == blueprint.AutoComputed }) {
		return nil, nil
	}
	for _, f := range e.table.Fields {
		if value, isSet := e.last[f.Name].(string); isSet && f.IsText() && isPlainASCII(value) {
			if term := strings.ToUpper(value[max(0, len(value)-20):]); !slices.Contains(terms, term) {
				terms = append(terms, term)
			}
			fields = append(fields, f.Name)
		}
	}
	if len(terms) > 0 {
		terms = append(terms, "%", "_")
	}
	return terms, fields
}

// isPlainASCII reports whether SQLite knows the letter case of all the text.
func isPlainASCII(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
