package blueprint

import (
	"cmp"
	"math"
	"slices"
)

// This file holds what only an OpenAPI document asks of a service.

// NeedErrors is that every error has the parts of Service.Errors.
const NeedErrors NeedKind = "errors"

// Part is a property that the service fills in an error, or around a list. It has either a Fact or Parts.
type Part struct {
	Name  string `json:"name"`
	Fact  Fact   `json:"fact,omitempty"`
	Parts []Part `json:"parts,omitempty"`
}

// Fact is something that a service knows of a reply.
type Fact string

// The facts of an error, and those of a list.
const (
	FactStatus  Fact = "status"  // 404
	FactPhrase  Fact = "phrase"  // "Not Found"
	FactCode    Fact = "code"    // "not_found"
	FactMessage Fact = "message" // a sentence
	FactFailed  Fact = "failed"  // false

	FactRows      Fact = "rows"
	FactTotal     Fact = "total" // how many rows match, on all pages
	FactLimit     Fact = "limit"
	FactStart     Fact = "start" // the offset, or the page's number
	FactPages     Fact = "pages"
	FactMore      Fact = "more"      // whether rows follow
	FactSucceeded Fact = "succeeded" // true
)

// Tells reports whether one of the parts, at any depth, has one of the facts.
func Tells(parts []Part, facts ...Fact) bool {
	return slices.ContainsFunc(parts, func(p Part) bool { return slices.Contains(facts, p.Fact) || Tells(p.Parts, facts...) })
}

// Detail names the property of an error that holds a sentence or, for bad input, its problems.
func (s Service) Detail() string {
	if slices.ContainsFunc(s.Errors, func(p Part) bool { return p.Name == "detail" }) {
		return Distinct("cause", func(name string) bool {
			return slices.ContainsFunc(s.Errors, func(p Part) bool { return p.Name == name })
		})
	}
	return "detail"
}

// ErrorType returns the media type of an error.
func (s Service) ErrorType() string { return cmp.Or(s.ErrorMediaType, "application/json") }

// NoLimit is the size of a list that is not cut short, and the last page's number.
const NoLimit = math.MaxInt32

// Listing is how a caller asks for a list, and how it comes.
type Listing struct {
	// These name its parameters.
	Limit  string `json:"limit"`
	Start  string `json:"start"`
	Search string `json:"search"`
	Sort   string `json:"sort"`
	// Least and Most bound the limit, which is Usual unless the caller gives one.
	Least int `json:"least"`
	Usual int `json:"usual"`
	Most  int `json:"most"`
	// ByPage makes Start count pages, from First, where it would count the rows to skip.
	ByPage bool `json:"by_page,omitempty"`
	First  int  `json:"first,omitempty"`
	// Envelope is the object that holds the rows. Without one, a list is a bare array.
	Envelope []Part `json:"envelope,omitempty"`
}

// UsualListing is that of an entity that has none of its own.
func UsualListing() Listing {
	return Listing{Limit: "limit", Start: "offset", Search: "q", Sort: "sort", Least: 1, Usual: 100, Most: 1000}
}

// Names returns those of the parameters.
func (l Listing) Names() []string { return []string{l.Limit, l.Start, l.Search, l.Sort} }

// Lists returns the entity's listing.
func (e *Entity) Lists() Listing {
	if e.Listing != nil {
		return *e.Listing
	}
	return UsualListing()
}

// Inner returns the field that describes a list's items, or those of an object's members.
func (f *Field) Inner() []Field {
	if f.Items != nil {
		return []Field{*f.Items}
	}
	return f.Members
}

// HasShape reports whether a JSON field takes only a list, or only an object.
func (f *Field) HasShape() bool { return f.Items != nil || f.IsObject }

// IsFilteredByItem reports whether a list is filtered by one of the items of this field.
func (f *Field) IsFilteredByItem() bool { return f.Items != nil && f.Parameter != "" }

// Locates reports whether a new row's path is sent in a Location header.
func (e *Entity) Locates() bool {
	return slices.ContainsFunc(e.Routes(), func(r Route) bool { return r.Locates })
}
