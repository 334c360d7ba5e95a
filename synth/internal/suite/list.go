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
	l, rows := e.table.Lists(), e.table.Sorted(e.table.Rows, "")
	lists := func(query string, rows []sample.Row) call {
		return answers(send("GET", strings.TrimSuffix(r.Path+"?"+query, "?")), r.Status, e.page(rows, l.Usual, 0))
	}
	e.add("list", e.seedAll(), steps(lists("", rows)), e.routeNeeds(*r)...)
	e.addPages(*r, rows)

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
		if f.Items != nil { // it has no order
			continue
		}
		if f.ChecksFilter {
			filters = append(filters, refuses(send("GET", r.Path+"?"+e.table.Filter(f)+"=not-a-known-value"), e.table.Filter(f)))
		}
		order := []string{"-", ""}[len(sorts)%2] + f.Name
		sorts, sorted = append(sorts, lists(l.Sort+"="+order, e.table.Sorted(rows, order))), append(sorted, f.Name)
	}
	e.add("list_filters", e.seedAll(), filters, e.fieldNeeds(blueprint.NeedFilter, filtered)...)
	e.add("list_sorts", e.seedAll(), sorts, e.fieldNeeds(blueprint.NeedSort, sorted)...)

	var searches []call
	terms, searched := e.terms()
	for _, term := range terms {
		searches = append(searches, lists(l.Search+"="+url.QueryEscape(term), slices.DeleteFunc(slices.Clone(rows), func(row sample.Row) bool {
			return !slices.ContainsFunc(e.table.Fields, func(f blueprint.Field) bool {
				text, _ := row[f.Name].(string)
				return f.IsText() && strings.Contains(strings.ToLower(text), strings.ToLower(term))
			})
		})))
	}
	e.add("list_searches", e.seedAll(), searches, e.fieldNeeds(blueprint.NeedSearch, append(searched, ""))...)
}

func (e *entity) addPages(r blueprint.Route, rows []sample.Row) {
	l := e.table.Lists()
	get := func(format string, values ...any) call { return send("GET", r.Path+"?"+fmt.Sprintf(format, values...)) }
	size := max(l.Least, 1)
	second, beyond := size, len(rows)
	if l.ByPage {
		second, beyond = l.First+1, len(rows)*l.Usual
	}
	pages := steps(
		answers(get("%s=%d", l.Limit, size), r.Status, e.page(rows, size, 0)),
		answers(get("%s=%d&%s=%d", l.Limit, size, l.Start, second), r.Status, e.page(rows, size, size)),
		answers(get("%s=%d", l.Start, l.First+len(rows)), r.Status, e.page(rows, l.Usual, beyond)),
	)
	if l.Least == 0 && l.Envelope == nil {
		pages = append(pages, answers(get("%s=0", l.Limit), r.Status, []any{}))
	}
	e.add("list_pages", e.seedAll(), pages, e.need(blueprint.NeedPagination, ""))
	e.add("list_refuses_bad_parameters", nil, steps(
		refuses(get("%s=%d&%s=%d&%s=no-such-field&%s=%%00", l.Limit, l.Least-1, l.Start, l.First-1, l.Sort, l.Search), l.Names()...),
		refuses(get("%s=%d&%s=%s", l.Limit, l.Most+1, l.Start, strings.Repeat("9", 20)), l.Limit, l.Start),
	), e.need(blueprint.NeedValidation, ""))
}

// filter returns a query for the last sample's value of a field, and the rows that it finds.
func (e *entity) filter(f *blueprint.Field, rows []sample.Row) (query string, found []sample.Row) {
	if f.Items != nil {
		return e.itemFilter(f, rows)
	}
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
