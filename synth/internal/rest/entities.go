package rest

import (
	"fmt"
	"slices"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/render"
	"forge/synth/internal/sample"
)

// Declared is an entity, for a stack that declares its resources to one shared set of handlers.
type Declared struct {
	*sample.Table
	service *Service
}

// Declare returns a table's declaration.
func (s *Service) Declare(t *sample.Table) Declared { return Declared{t, s} }

// Reference says that the values of some fields must be those of a row of another table.
type Reference struct {
	Fields  []string
	Table   string
	Columns []string
}

// References returns those that a caller writes. One to a private row also matches its owner with this row's.
func (d Declared) References() (references []Reference) {
	for _, link := range d.Links() {
		target := d.service.Entity(link.To().Entity)
		reference := Reference{Fields: sample.Names(link), Table: target.Table}
		for _, name := range targets(link) {
			reference.Columns = append(reference.Columns, target.Field(name).Column)
		}
		if target.Private {
			reference.Fields, reference.Columns = append(reference.Fields, d.Owner().Name), append(reference.Columns, target.Owner().Column)
		}
		if link[0].Auto == "" {
			references = append(references, reference)
		}
	}
	return references
}

// HasUsualRoutes reports whether all six are served, with their usual statuses.
func (d Declared) HasUsualRoutes() bool {
	return slices.EqualFunc(d.Routes(), d.AllRoutes(), func(a, b blueprint.Route) bool { return a.Verb() == b.Verb() && a.Status == b.Status })
}

// Merges reports whether its PUT keeps the fields that it is not sent.
func (d Declared) Merges() bool {
	return slices.ContainsFunc(d.Routes(), func(r blueprint.Route) bool { return r.Merges })
}

// FindCredential is the query for the id, the password hash and the session of the account with a handle.
func (s *Service) FindCredential() string {
	accounts := s.Accounts()
	return fmt.Sprintf("SELECT c.account_id, c.password_hash, c.session FROM auth_credentials c JOIN %s a ON a.id = c.account_id WHERE a.%s = ?",
		Name(accounts.Table), Name(accounts.Field(s.Login.Handle).Column))
}

// Emptying returns the statements that leave a database as it was when new.
func (s *Service) Emptying() (statements []string) {
	for _, t := range s.Tables {
		statements = append(statements, "DELETE FROM "+Name(t.Table))
	}
	if s.Login != nil {
		statements = append(statements, "DELETE FROM auth_credentials")
	}
	if s.Has(string(blueprint.AutoID)) {
		statements = append(statements, "DELETE FROM sqlite_sequence")
	}
	return statements
}

// AddDescriptions puts the SQL files and the OpenAPI document among the files, each under a prefix.
func (s *Service) AddDescriptions(files render.Files, sqlPrefix, documentPrefix string) {
	files[sqlPrefix+"schema.sql"], files[documentPrefix+"openapi.json"] = []byte(s.schemaSQL()), s.openAPI()
	if len(s.Objects) > 0 {
		files[sqlPrefix+"objects.sql"] = []byte(s.objectsSQL())
	}
}
