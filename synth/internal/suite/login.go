package suite

import (
	"net/http"
	"slices"
	"strings"

	"forge/synth/internal/blueprint"
	"forge/synth/internal/rest"
)

const password = "correct horse"

// loginFile registers the last sample account; every test starts with the others stored, and the first signed in.
func loginFile(s *rest.Service) *File {
	e := newEntity(s, s.Accounts(), "auth")
	e.About = "Registration, login and tokens."
	e.body = append(e.body, member{"password", password})
	handle, shows := e.last[s.Login.Handle].(string), []blueprint.Need{need(blueprint.NeedLogin), e.need(blueprint.NeedEntity, "")}
	add := func(name string, calls ...call) { e.add(name, nil, calls, shows...) }
	register := func(changes ...member) call { return send("POST", "/auth/register", valid(changes)) }
	logIn := func(name, secret string) call {
		return send("POST", "/auth/login", object{{s.Login.Handle, name}, {"password", secret}})
	}
	me := send("GET", "/auth/me")

	made := append(e.shown(e.last, true), member{"password", absent}, member{"password_hash", absent})
	for _, f := range e.table.Fields {
		shows = append(shows, e.need(blueprint.NeedField, f.Name))
	}
	add("register_and_log_in", answers(register(), http.StatusCreated, made),
		answers(logIn(strings.ToUpper(handle), password), http.StatusOK, object{{"access_token", anyText}, {"token_type", "bearer"}, {"expires_in", 60 * s.Login.TokenMinutes}}),
		api("restart"), api("log_in", object{{s.Login.Handle, handle}, {"password", password}}), answers(me, http.StatusOK, made),
		counts("SELECT count(*) FROM auth_credentials WHERE password_hash LIKE 'scrypt$%' AND password_hash NOT LIKE '%horse%'", 1))

	refusals := steps(refuses(register(member{"password", "short"}), "password"), refuses(send("POST", "/auth/login", object{}), s.Login.Handle, "password"))
	for _, row := range e.writes.Refused {
		if changes := e.sendable(row); len(changes) > 0 {
			refusals = append(refusals, refuses(register(changes...), changes.names()...))
		}
	}
	taken := strings.ToUpper(e.table.Rows[0][s.Login.Handle].(string))
	add("refuses_bad_accounts", append(refusals, answers(register(member{s.Login.Handle, taken}), http.StatusConflict))...)

	shows = shows[:1]
	add("refuses_a_wrong_password", answers(logIn(handle, password), http.StatusUnauthorized), answers(register(), http.StatusCreated),
		answers(logIn(handle, "wrong horse"), http.StatusUnauthorized))
	add("refuses_bad_tokens", answers(me, http.StatusOK), api("use_token", ""), answers(me, http.StatusUnauthorized),
		api("use_token", "not.a.token"), answers(me, http.StatusUnauthorized),
		api("sign_in", 1), api("spoil_token"), answers(me, http.StatusUnauthorized))
	add("token_expires", api("sign_in", 1, -1), answers(me, http.StatusUnauthorized))
	add("log_out", answers(send("POST", "/auth/logout"), http.StatusNoContent), answers(me, http.StatusUnauthorized))
	return e.File
}

// addAccess shows who may use an entity's routes. All its samples belong to the first account.
func (e *entity) addAccess() {
	if e.service.Login == nil {
		return
	}
	strangers, others := steps(api("use_token", "")), steps(api("sign_in", 2))
	for _, r := range e.table.Routes() {
		request, isRead := e.request(r, e.last, valid(nil)), r.Operation == blueprint.List || r.Operation == blueprint.Read
		if e.service.AsksForToken(e.table.Entity, r.Operation) {
			strangers = append(strangers, answers(request, http.StatusUnauthorized))
		} else {
			strangers = append(strangers, answers(request, r.Status))
		}
		switch {
		case e.table.Private && r.Operation == blueprint.List:
			others = append(others, answers(request, r.Status, []any{}))
		case r.Operation == blueprint.Create:
			if hidden := e.hiddenReferences(); len(hidden) > 0 {
				others = append(others, refuses(request, hidden...))
			}
		case e.table.Private:
			others = append(others, answers(request, http.StatusNotFound))
		case isRead:
			others = append(others, answers(request, r.Status))
		default:
			others = append(others, answers(request, http.StatusForbidden))
		}
	}
	kept := e.holds(e.table.Rows)
	shows := []blueprint.Need{need(blueprint.NeedLogin)}
	if !e.service.AsksForToken(e.table.Entity, blueprint.List) {
		shows = append(shows, e.need(blueprint.NeedOpenReads, ""))
	}
	e.add("asks_for_a_token", e.seedAll(), append(strangers, kept), shows...)
	if e.table.Owner() != nil {
		shows = []blueprint.Need{e.need(blueprint.NeedOwned, ""), e.need(blueprint.NeedField, e.table.Owner().Name)}
		if e.table.Private {
			shows = append(shows, e.need(blueprint.NeedPrivate, ""))
		}
		e.add("keeps_other_accounts_out", slices.Concat(e.seedParents(), e.seedAll()), append(others, kept), shows...)
	}
}

// hiddenReferences names the fields by which the valid body points at private rows.
func (e *entity) hiddenReferences() []string {
	return slices.DeleteFunc(slices.Clone(e.cases.Dangling), func(name string) bool {
		return !e.service.Entity(e.table.Field(name).Reference.Entity).Private
	})
}
