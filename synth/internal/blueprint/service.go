package blueprint

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// Service holds what concerns a service as a whole.
type Service struct {
	Login *Login `json:"login,omitempty"`
	// Origins may call it from a browser unless its operator says otherwise. "*" is all.
	Origins      []string `json:"origins,omitempty"`
	NoDockerfile bool     `json:"no_dockerfile,omitempty"`
	// InvalidStatus answers bad input in place of 422.
	InvalidStatus int `json:"invalid_status,omitempty"`
	// Errors are further properties of every error.
	Errors         []Part `json:"errors,omitempty"`
	ErrorMediaType string `json:"error_media_type,omitempty"`
}

// Invalid returns the status for bad input.
func (s Service) Invalid() int { return cmp.Or(s.InvalidStatus, http.StatusUnprocessableEntity) }

// Login makes every entity's routes ask for a token.
type Login struct {
	// Entity holds the accounts. It has the key "id", no reference and no operation: /auth/register makes its rows.
	Entity string `json:"entity"`
	// Handle is its unique text field, which a person logs in with.
	Handle       string `json:"handle"`
	TokenMinutes int    `json:"token_minutes"`
}

// Needs of a service and of its pages.
const (
	NeedLogin     NeedKind = "login"      // people register, log in and out; passwords are hashed and tokens expire
	NeedPrivate   NeedKind = "private"    // Entity's rows are hidden from all but their owner
	NeedOwned     NeedKind = "owned"      // only their owner changes them
	NeedOpenReads NeedKind = "open_reads" // they are read with no token
	NeedCORS      NeedKind = "cors"
	NeedDocker    NeedKind = "docker"
	NeedRoute     NeedKind = "route" // Entity serves Name, a method and a path, with its status
	NeedPages     NeedKind = "pages" // records are listed, made, changed and deleted in a browser
)

// Route is a method on a path.
type Route struct {
	Operation Operation `json:"operation"`
	Method    string    `json:"method"`
	// Path is the collection's, then a placeholder for each key field if the operation is on one row. It may end in a slash.
	Path string `json:"path"`
	// Status is that of a success. All but 204 come with the row, or the list.
	Status int `json:"status"`
	// Locates makes a create answer with the path of the new row, in a Location header.
	Locates bool `json:"locates,omitempty"`
	// Merges makes a PUT keep the fields that it is not sent, as a PATCH does.
	Merges bool `json:"merges,omitempty"`
	// Requires names the fields that its body must have, although they could be left out.
	Requires []string `json:"requires,omitempty"`
}

// IsOnRow reports whether the route is about one row that exists.
func (r Route) IsOnRow() bool { return r.Operation != Create && r.Operation != List }

// HasBody reports whether the route is sent a row, or part of one.
func (r Route) HasBody() bool { return r.Operation == Create || r.Operation == Update }

// IsPartial reports whether the fields that the route is not sent keep their values.
func (r Route) IsPartial() bool { return r.Method == http.MethodPatch || r.Merges }

// Verb tells the two kinds of update apart: it is "replace" for a PUT, and else the operation.
func (r Route) Verb() string {
	if r.Method == http.MethodPut {
		return "replace"
	}
	return string(r.Operation)
}

// Operations are all that an entity can serve.
var Operations = []Operation{Create, List, Read, Update, Delete}

// AllRoutes returns the usual six routes, whether or not the entity serves them.
func (e *Entity) AllRoutes() []Route {
	path := e.Path()
	item := path + "/{" + strings.Join(e.Parameters(), "}/{") + "}"
	for _, r := range e.Documented {
		if r.IsOnRow() {
			item = r.Path
		} else {
			path = r.Path
		}
	}
	return []Route{
		{Operation: Create, Method: http.MethodPost, Path: path, Status: http.StatusCreated},
		{Operation: List, Method: http.MethodGet, Path: path, Status: http.StatusOK},
		{Operation: Read, Method: http.MethodGet, Path: item, Status: http.StatusOK},
		{Operation: Update, Method: http.MethodPatch, Path: item, Status: http.StatusOK},
		{Operation: Update, Method: http.MethodPut, Path: item, Status: http.StatusOK},
		{Operation: Delete, Method: http.MethodDelete, Path: item, Status: http.StatusNoContent},
	}
}

// Routes returns those that the entity serves.
func (e *Entity) Routes() []Route {
	routes := slices.Clone(e.Documented)
	if routes == nil {
		routes = e.AllRoutes()
	}
	return slices.DeleteFunc(routes, func(r Route) bool { return !e.Serves(r.Operation) })
}

// Route returns the entity's first route with the operation and, unless it is empty, the method; or nil.
func (e *Entity) Route(op Operation, method string) *Route {
	for _, r := range e.Routes() {
		if r.Operation == op && (method == "" || r.Method == method) {
			return &r
		}
	}
	return nil
}

// Path returns that of the entity's collection, with no slash at its end.
func (e *Entity) Path() string {
	if len(e.Documented) == 0 {
		return "/" + e.Plural
	}
	path, _, _ := strings.Cut(e.Documented[0].Path, "/{")
	return strings.TrimSuffix(path, "/")
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

// Parameters names the placeholders of a row's path, in the order of the key.
func (e *Entity) Parameters() []string {
	for _, r := range e.Documented {
		if match := placeholder.FindStringSubmatch(r.Path); match != nil {
			return match[1:]
		}
	}
	return e.Key
}

// Page returns the size of a list unless the caller gives one, and the most that a caller may ask for.
func (e *Entity) Page() (usual, most int) {
	return e.Lists().Usual, e.Lists().Most
}

// Filter returns the parameter by which a list is filtered on the field, or "" if it cannot be.
func (e *Entity) Filter(f *Field) string {
	switch {
	case f.Parameter != "":
		return f.Parameter
	case f.Is(JSON, Binary):
		return ""
	case slices.Contains(e.Lists().Names(), f.Name):
		return Distinct("filter_"+f.Name, func(name string) bool { return e.Field(name) != nil })
	}
	return f.Name
}

// Owner returns the field that names the account which made a row, or nil.
func (e *Entity) Owner() *Field {
	if i := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Auto == AutoOwner }); i >= 0 {
		return &e.Fields[i]
	}
	return nil
}

// IsAccount reports whether the entity holds the accounts.
func (b *Blueprint) IsAccount(e *Entity) bool { return b.Login != nil && b.Login.Entity == e.Name }

// AsksForToken reports whether an operation of the entity is only for those who have logged in.
func (b *Blueprint) AsksForToken(e *Entity, op Operation) bool {
	return b.Login != nil && (!e.Public || op != List && op != Read)
}

func (b *Blueprint) validateAccess(e *Entity) error {
	switch {
	case e.Private && e.Owner() == nil, e.Owner() != nil && b.Login == nil:
		return errors.New("private rows need an owner, and an owner needs login")
	case e.Public && (e.Private || b.Login == nil):
		return errors.New("public rows are not private, and are so only where there is login")
	case b.IsAccount(e) && (len(e.Routes())+len(e.Links()) > 0 || e.Field(b.Login.Handle) == nil || e.Field("password") != nil):
		return errors.New("accounts have a handle, and no routes, references or password field")
	case !e.Private && slices.ContainsFunc(e.Links(), func(l Link) bool { return b.Entity(l.To().Entity).Private }):
		return errors.New("only private rows may refer to private rows")
	}
	return nil
}
