package suite

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/rest"
)

const allowedOrigin = "https://app.example"

func need(kind blueprint.NeedKind) blueprint.Need { return blueprint.Need{Kind: kind} }

func serviceFile(s *rest.Service) *File {
	f := &File{Name: "service", About: "What holds for the service as a whole."}
	f.add("health", nil, steps(answers(send("GET", "/health"), http.StatusOK, object{{"status", "ok"}})), need(blueprint.NeedService))
	missing := append(object{{s.Detail(), "Not Found"}}, failure(s.Service, http.StatusNotFound)...)
	f.add("unknown_route", nil, steps(
		answers(send("GET", "/no/such/route"), http.StatusNotFound, missing), answers(send("DELETE", "/health"), http.StatusMethodNotAllowed),
	), need(blueprint.NeedErrors))

	paths := map[string]any{"/health": map[string]any{"get": object{}}}
	for _, t := range s.Tables {
		for _, r := range t.Routes() {
			methods, _ := paths[r.Path].(map[string]any)
			if methods == nil {
				methods = map[string]any{}
			}
			paths[r.Path], methods[strings.ToLower(r.Method)] = methods, object{}
		}
	}
	document := send("GET", "/openapi.json")
	f.add("openapi_document_lists_the_routes", nil, steps(answers(document, http.StatusOK, object{{"paths", paths}})), need(blueprint.NeedAPIDocs))
	f.add("docs_page", nil, steps(answers(send("GET", "/docs"), http.StatusOK, anyText)), need(blueprint.NeedAPIDocs))
	if s.Login == nil {
		f.add("no_route_asks_for_credentials", nil,
			steps(answers(document, http.StatusOK, object{{"components", object{{"securitySchemes", absent}}}})), need(blueprint.NeedOpenAccess))
	}
	f.add("cors", nil, corsSteps(s.Origins), need(blueprint.NeedCORS))
	f.add("database_is_sqlite", nil, steps(counts("SELECT count(*) FROM pragma_database_list WHERE file LIKE '%test.db'", 1)),
		need(blueprint.NeedPersistence), blueprint.Need{Kind: blueprint.NeedTechnology, Name: "sqlite"})

	var names []string
	var shows []blueprint.Need
	for _, object := range s.Objects {
		names, shows = append(names, rest.Text(object.Name)), append(shows, blueprint.Need{Kind: blueprint.NeedObject, Name: object.Name})
	}
	if len(names) > 0 {
		query := fmt.Sprintf("SELECT count(*) FROM sqlite_master WHERE type != 'table' AND name IN (%s)", strings.Join(names, ", "))
		f.add("schema_objects_are_installed_once", nil, steps(matches(api("count_in_new_database", query), len(names))), shows...)
	}
	return f
}

func corsSteps(origins []string) (calls []call) {
	if slices.Contains(origins, "*") {
		return steps(matches(api("allowed_origin", allowedOrigin), "*"))
	}
	if len(origins) == 0 {
		origins = []string{allowedOrigin}
	}
	for _, origin := range origins {
		calls = append(calls, matches(api("allowed_origin", origin), origin))
	}
	return append(calls, matches(api("allowed_origin", "https://stranger.example"), ""))
}
