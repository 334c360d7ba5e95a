package openapi

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/rest"
)

// rowsOf returns the schema of a list's rows, whether it is bare or the one list in an object; or nil.
func (d *document) rowsOf(reply *schema) *schema {
	if reply.kind == "object" {
		_, reply = d.soleList(reply)
	}
	if reply == nil || reply.kind != "array" {
		return nil
	}
	if rows := d.schema(reply.items...); cmp.Or(rows.kind, "object") == "object" {
		return rows
	}
	return nil
}

// soleList returns an object's one property that is a list of objects. An object that has an id is a row, and has none.
func (d *document) soleList(s *schema) (name string, list *schema) {
	for _, candidate := range s.names {
		if property := d.schema(s.properties[candidate]...); property.kind == "array" && d.schema(property.items...).kind == "object" {
			if list != nil || s.has("id") {
				return "", nil
			}
			name, list = candidate, property
		}
	}
	return name, list
}

// list is a Listing in the making.
type list struct {
	*resource
	op *operation
	blueprint.Listing
	// taken holds the parameters of the listing that the document has named.
	taken map[*string]bool
}

func (r *resource) addListing(op *operation) {
	l := &list{resource: r, op: op, Listing: blueprint.UsualListing(), taken: map[*string]bool{}}
	l.Least, l.Usual, l.Most = 0, blueprint.NoLimit, blueprint.NoLimit
	var names []string
	for _, p := range op.parameters {
		if p.in == "query" {
			names = append(names, p.name)
			l.addParameter(p)
		}
	}
	// Those that the document lacks are still served, under names that it does not use.
	for _, own := range []*string{&l.Limit, &l.Start, &l.Search, &l.Sort} {
		if !l.taken[own] {
			*own = blueprint.Distinct(*own, func(name string) bool { return slices.Contains(names, name) })
		}
	}
	if op.reply != nil {
		l.readReply(op.reply)
	}
	if l.ByPage || blueprint.Tells(l.Envelope, blueprint.FactLimit, blueprint.FactPages) {
		if l.Least = max(l.Least, 1); l.Usual == blueprint.NoLimit {
			l.Usual = blueprint.UsualListing().Usual
			r.Assume("A page of %s has %d rows unless %s says otherwise.", op, l.Usual, l.Limit)
		}
	}
	r.Listing = &l.Listing
}

func (l *list) addParameter(p parameter) {
	what := "the query parameter " + brief(p.name) + " of " + l.op.String()
	s := l.schema(p.source.get("schema"))
	var need blueprint.Need
	fault := "it is neither a property's name nor a known way to page, sort or search, so it is ignored"
	isCount := s.kind == "integer" || s.kind == "number"
	switch f := l.filtered(p.name, s); {
	case !plainName().MatchString(p.name) || p.source.get("content") != nil:
	case isCount && limitWords.has(p.name) && (f == nil || p.name == "limit") && l.take(&l.Limit, p):
		need, fault = l.need(blueprint.NeedPagination, ""), l.setLimit(s)
	case isCount && (offsetWords.has(p.name) || pageWords.has(p.name)) && f == nil && l.take(&l.Start, p):
		need, fault = l.need(blueprint.NeedPagination, ""), l.setStart(s, pageWords.has(p.name))
	case f != nil:
		need, fault = l.need(blueprint.NeedFilter, f.Name), l.setFilter(f, p, s)
	case s.kind == "string" && searchWords.has(p.name) && l.take(&l.Search, p):
		need, fault = l.need(blueprint.NeedSearch, ""), l.checkSearch(p, s)
	case s.kind == "string" && sortWords.has(p.name) && l.take(&l.Sort, p):
		need, fault = l.need(blueprint.NeedSort, ""), l.checkSort(p, s)
	}
	switch {
	case fault != "":
		l.LeaveOut(what, "%s", fault)
	case len(s.unbuilt) > 0:
		l.LeaveOut(what, "%s is not checked", s.unbuilt[0])
	case p.source.get("required").isTrue():
		l.LeaveOut(what, "it works, but is not required")
	default:
		l.claims = append(l.claims, blueprint.Claim{Text: what, Needs: []blueprint.Need{need}})
	}
}

// take gives one of the listing's parameters the document's name, unless it has one already.
func (l *list) take(own *string, p parameter) bool {
	if l.taken[own] {
		return false
	}
	*own, l.taken[own] = p.name, true
	return true
}

// whole returns the last whole number within a bound, or none if there is no bound. inward is 1 for a minimum and -1
// for a maximum.
func whole(bound *blueprint.Bound, inward float64, none int) int {
	if bound == nil {
		return none
	}
	value := math.Ceil(bound.Value*inward) * inward
	if bound.Exclusive && value == bound.Value {
		value += inward
	}
	return int(max(0, min(value, blueprint.NoLimit)))
}

func (l *list) setLimit(s *schema) (fault string) {
	least, most := whole(s.min, 1, 0), whole(s.max, -1, blueprint.NoLimit)
	usual, isSet := s.fallback.number()
	if !isSet {
		usual = float64(most)
	}
	if usual < float64(max(least, 1)) || usual > float64(most) {
		return "its default and its bounds disagree, so they are not kept"
	}
	l.Least, l.Usual, l.Most = least, int(usual), most
	if s.min == nil {
		l.Assume("A negative size or offset of a list is refused.")
	}
	if s.enum != nil || s.multipleOf > 1 {
		return "any size within its bounds is taken"
	}
	return ""
}

func (l *list) setStart(s *schema, isByPage bool) (fault string) {
	usual, isSet := s.fallback.number()
	if l.ByPage = isByPage; isByPage {
		if l.First = min(whole(s.min, 1, 1), 1); isSet {
			l.First = int(max(0, min(usual, 1)))
		}
	}
	if isSet && usual != float64(l.First) || whole(s.min, 1, l.First) != l.First || whole(s.max, -1, blueprint.NoLimit) < blueprint.NoLimit || s.enum != nil {
		return "it starts at the first row and has no upper limit, which is not what the document says"
	}
	return ""
}

// filtered returns the field that a parameter is named for, or nil. One that takes several values may be its plural.
func (l *list) filtered(name string, s *schema) *blueprint.Field {
	wanted := []string{blueprint.Snake(name)}
	if s.kind == "array" {
		wanted = append(wanted, blueprint.Singular(wanted[0]))
	} else {
		wanted = append(wanted, blueprint.Plural(wanted[0]))
	}
	for i, name := range wanted {
		for j := range l.Fields {
			if f := &l.Fields[j]; blueprint.Snake(f.Name) == name && (i == 0 || s.kind == "array" || f.Items != nil) {
				return f
			}
		}
	}
	return nil
}

// inexact matches the description of a filter that is not by equality.
var inexact = lazily(`(?i)contain|partial|substring|search|\blike\b|prefix|(start|begin|end)(s|ing)? with|fuzzy|wildcard|insensitive|comma|minimum|maximum|at (least|most)|(greater|less|more|later|earlier) than|\b(before|after|since|until)\b`)

func (l *list) setFilter(f *blueprint.Field, p parameter, s *schema) (fault string) {
	repeats := s.kind == "array"
	value := s
	if repeats {
		value = l.schema(s.items...)
	}
	style, explode := cmp.Or(p.source.get("style").word(), "form"), p.source.get("explode")
	asked, held := l.place(l.Name, f.Name).field(value), f
	if f.Items != nil && (f.Items.IsText() || f.Items.Type == blueprint.Integer) {
		held = f.Items
	}
	switch {
	case held.Is(blueprint.JSON, blueprint.Binary) || f.Auto == blueprint.AutoComputed || f.Parameter != "":
		return "a list cannot be filtered by this property, so it is ignored"
	case value.kind != "" && value.kind != "string" && (asked.IsNumeric() != held.IsNumeric() || (asked.Type == blueprint.Boolean) != (f.Type == blueprint.Boolean)),
		asked.Type == blueprint.Date && f.Type == blueprint.DateTime:
		return "its type is not that of the property"
	case repeats && (style != "form" || explode != nil && !explode.isTrue()):
		return "several values must come as a repeated parameter, not joined into one"
	case inexact().MatchString(p.source.get("description").word()):
		return "a filter finds only equal values, and its description asks for more"
	}
	f.Parameter, f.Repeats = p.name, repeats
	f.ChecksFilter = f.Type == blueprint.Enum && f.Name != l.Key[0] && slices.Equal(slices.Sorted(slices.Values(f.Values)), slices.Sorted(slices.Values(asked.Values)))
	if repeats {
		l.Assume("%s of %s finds the rows that have any one of its values as their %s.", p.name, l.op, f.Name)
	}
	if s.fallback != nil && s.fallback == l.property(f.Name).whole.fallback {
		l.Assume("The default of %s.%s is for a new row, and not for the filter that shares its schema.", l.Name, f.Name)
	} else if s.fallback != nil && (!repeats || len(s.fallback.items) > 0) {
		return "it works, but has no default"
	}
	return l.checkFilterLimits(f, s, value)
}

// checkFilterLimits takes the schema of a parameter, and that of each of its values.
func (l *list) checkFilterLimits(f *blueprint.Field, s, value *schema) (fault string) {
	switch {
	case value.enum != nil && !f.ChecksFilter, f.Repeats && s.shortest+s.longest > 0:
		return "it works, but takes more than the document allows"
	case value.min != nil || value.max != nil || value.shortest+value.longest > 0 || value.pattern != "":
		l.Assume("A filter's value is not checked against its limits: one that no row has finds none.")
	}
	return ""
}

func (l *list) checkSearch(p parameter, s *schema) (fault string) {
	l.Assume("%s of %s finds text of up to 200 characters in any text property, ignoring ASCII case.", p.name, l.op)
	if s.fallback.word() != "" || s.enum != nil || s.pattern != "" || s.shortest > 1 {
		return "it works, but without its default and its limits"
	}
	return ""
}

func (l *list) checkSort(p parameter, s *schema) (fault string) {
	l.Assume("%s of %s takes the name of any property, and descends if that follows a minus sign.", p.name, l.op)
	isUnknown := func(value *node) bool {
		f := l.Field(strings.TrimPrefix(value.text, "-"))
		return f == nil || l.Filter(f) == ""
	}
	switch {
	case slices.ContainsFunc(s.enum, isUnknown) || s.pattern != "":
		return "it takes a property's name, with or without a minus sign, and no other form"
	case s.fallback != nil && s.fallback.text != l.Key[0]:
		return "it works, but without it a list is in the order of " + l.Key[0]
	}
	return ""
}

// readReply finds what surrounds the rows, and how many there may be.
func (l *list) readReply(reply *schema) {
	rows := reply
	if reply.kind == "object" {
		var name string
		if name, rows = l.soleList(reply); rows == nil { // the document has turned out to be at fault
			return
		}
		l.Envelope = l.parts(reply, "the reply of "+l.op.String(), true, func(outer *schema, property string, s *schema) blueprint.Fact {
			if outer == reply && property == name {
				return blueprint.FactRows
			}
			return l.fact(outer, property, s)
		})
	}
	if most := rows.longest; most > 0 && most >= l.Least {
		l.Usual, l.Most = min(l.Usual, most), min(l.Most, most)
	}
	if rows.shortest > 0 || rows.longest > 0 && rows.longest < l.Least || len(rows.unbuilt) > 0 {
		l.LeaveOut("the limits of the reply of "+l.op.String(), "a list has the rows that there are")
	}
}

func (l *list) fact(outer *schema, name string, s *schema) blueprint.Fact {
	isCount := s.kind == "integer" || s.kind == "number"
	hasOtherTotal := slices.ContainsFunc(outer.names, func(other string) bool { return other != name && listMeanings[0].names.has(other) })
	switch {
	case name == "count" && hasOtherTotal: // it then counts the rows of this page
		return ""
	case isCount && (l.ByPage && pageWords.has(name) || !l.ByPage && offsetWords.has(name)):
		return blueprint.FactStart
	}
	return meant(listMeanings, name, s)
}

// meant returns the fact that a property of this name and schema holds, or is empty.
func meant(meanings []meaning, name string, s *schema) blueprint.Fact {
	for _, m := range meanings {
		if kind := rest.FactType(m.fact); m.names.has(name) && s.enum == nil && s.pattern == "" && (kind == s.kind || kind == "integer" && s.kind == "number") {
			return m.fact
		}
	}
	return ""
}

// parts returns the properties of an object that the service can fill. Of the others, the required ones are unmet, and
// so are the optional ones if all are wanted.
func (d *document) parts(s *schema, where string, wantsAll bool, factOf func(outer *schema, name string, s *schema) blueprint.Fact) []blueprint.Part {
	var read func(s *schema, prefix string) []blueprint.Part
	read = func(s *schema, prefix string) (parts []blueprint.Part) {
		for _, what := range s.unbuilt {
			d.LeaveOut(what+" in "+where, "it is not kept to")
		}
		for _, name := range s.names {
			property := d.schema(s.properties[name]...)
			part := blueprint.Part{Name: name, Fact: factOf(s, name, property)}
			if part.Fact == "" && property.kind == "object" && prefix == "" {
				part.Parts = read(property, name+".")
			}
			switch {
			case !d.spend(len(d.Unmet) + len(d.Assumptions)):
			case plainName().MatchString(name) && (part.Fact != "" || part.Parts != nil):
				parts = append(parts, part)
			case s.required[name] || wantsAll:
				d.LeaveOut(brief(prefix+name)+" in "+where, "the service has nothing to put there, so it is left out")
			default:
				d.Assume("The optional %s is left out of %s.", brief(prefix+name), where)
			}
		}
		return parts
	}
	return read(s, "")
}
