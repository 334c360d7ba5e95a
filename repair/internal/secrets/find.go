package secrets

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/repair/internal/origins"
	"forge/repair/internal/pieces"
	"forge/repair/internal/rewrite"
)

// secret is a credential within a literal.
type secret struct {
	node *syntax.Node
	// before and after are the rest of the literal.
	before, after []pieces.Piece
	value         string
	isBytes       bool
	// isIssued tells that its look shows it to be for another service.
	isIssued bool
	use
	variable string
}

// use is what a literal is given to.
type use struct {
	name string
	// owner is the name of the record or the call that it is a part of.
	owner string
	// fallsBackFor is the environment variable whose default it is.
	fallsBackFor string
	// isRemote tells that a host is named beside it, and isLogin that a host or a user is.
	isField, isLogin, isRemote, isCompared bool
}

func secretsIn(file *syntax.File) (found []*secret) {
	for _, n := range file.All(syntax.String) {
		if n.Parent.Is("concatenated_string") {
			if n = n.Parent; len(found) > 0 && found[len(found)-1].node == n {
				continue
			}
		}
		isKey := n.Parent.Is("pair") && n.Role == "key"
		if n.Within(syntax.Import).Is("import_statement", "import_spec") || n.Role == "tag" || n.Role == "arguments" || len(n.Text) > 1<<14 {
			continue
		} else if s := secretAt(file, n); s != nil && (!isKey || s.isIssued) {
			found = append(found, s)
		}
	}
	return found
}

func secretAt(file *syntax.File, n *syntax.Node) *secret {
	if !mayHaveLook(n.Text) && (len(n.Text) > maxNamed || !mayNameSecret(file, n)) {
		return nil
	}
	s := &secret{node: n, use: useOf(file, n)}
	read := pieces.Read(file, n)
	text := pieces.Text(read.Pieces)
	if s.isBytes = !read.HasLiteral(); s.isBytes {
		text = syntax.Unquoted(n)
	}
	start, end, name := byLook(text)
	isWhole := name == "" || start == 0 && end == len(text)
	s.value, s.isIssued = text[start:end], name != ""
	switch {
	case isWhole && (s.isIssued && s.name != "" && weakOrBetter(s.name) || isNamedSecret(s.name, text, s.isLogin, s.isField)):
		s.value, s.variable = text, s.nameForWhole()
	case !s.isIssued, s.isBytes && !isWhole:
		return nil
	case isWhole:
		s.variable = cmp.Or(s.fallsBackFor, name)
	default:
		s.variable, s.fallsBackFor = s.nameForPart(text, name), ""
		s.before, s.after = cut(read.Pieces, start, end)
	}
	return s
}

// maxNamed is the length of the longest secret that is known by its name alone.
const maxNamed = 300

// mayNameSecret rules out most literals cheaply, by the text just before them and on the rest of their line.
func mayNameSecret(file *syntax.File, n *syntax.Node) bool {
	near := strings.ToLower(file.Source[max(0, n.Start-maxNamed):min(n.End()+maxNamed, rewrite.LineEnd(file.Source, n.End()-1))])
	return slices.ContainsFunc(nameHints, func(hint string) bool { return strings.Contains(near, hint) })
}

var nameHints = strings.Fields("pass pw secret key token auth credential jwt sign verify hmac cookie login sequelize")

func weakOrBetter(name string) bool {
	name = shouted(name)
	return name != "AUTHORIZATION" && (weakName.MatchString(name) || isStrong(name) || strings.Contains(name, "WEBHOOK"))
}

// cut returns the pieces on either side of some bytes of their text.
func cut(all []pieces.Piece, start, end int) (before, after []pieces.Piece) {
	offset := 0
	for i, piece := range all {
		if offset < start {
			before = append(before, piece)
		} else if offset >= end {
			after = append(after, piece)
		}
		offset += len(pieces.Text(all[i : i+1]))
	}
	return before, after
}

var (
	vagueName  = regexp.MustCompile(`^(PASSWORD|TOKEN|SECRET|KEY|AUTH|AUTHORIZATION)$`)
	shortName  = regexp.MustCompile(`^(PASS|PASSWD|PWD|PW)$`)
	ownerNoise = regexp.MustCompile(`(^|_)(CONFIG|CFG|CONF|SETTINGS|OPTIONS|OPTS|PARAMS|URL|URI|DSN|STRING|STR|CREATE|NEW|DEFAULT|SELF|MODULE|EXPORTS)\b`)
	database   = regexp.MustCompile(`^(CONNECT|CONN|CONNECTION|POOL|DATABASES|CREATE_(POOL|CONNECTION|ENGINE))$|^(POSTGRES|MYSQL|MARIADB|MONGODB|MSSQL)`)
)

func (s *secret) nameForWhole() string {
	name := shortName.ReplaceAllString(strings.TrimPrefix(shouted(s.name), "X_"), "PASSWORD")
	if owner := ownerName(s.owner); vagueName.MatchString(name) && owner != "" {
		name = owner + "_" + name
	}
	return cmp.Or(s.fallsBackFor, name)
}

func (s *secret) nameForPart(text, name string) string {
	if name != "PASSWORD" {
		return name
	}
	scheme, _, _ := strings.Cut(text, "://")
	if owner := ownerName(cmp.Or(s.fallsBackFor, s.name)); owner != "" && !strings.Contains(owner, "SQLALCHEMY") {
		return owner + "_PASSWORD"
	}
	return ownerName(scheme[strings.LastIndexAny(scheme, " =")+1:]) + "_PASSWORD"
}

func ownerName(name string) string {
	if name = shouted(name); database.MatchString(name) {
		return "DB"
	}
	return strings.Trim(ownerNoise.ReplaceAllString(name, ""), "_0123456789")
}

var (
	variableName = regexp.MustCompile(`^[A-Z][A-Z\d_]+$`)
	environment  = regexp.MustCompile(`(?i)env`)
	comparer     = regexp.MustCompile(`^(compare_digest|timingSafeEqual|ConstantTimeCompare|Equal|EqualFold)$`)
)

// useOf looks from a literal outward, past what only converts it.
func useOf(file *syntax.File, n *syntax.Node) use {
	parent := n.Parent
	operator := cmp.Or(parent.Child("operator"), parent.Child("operators")).Source()
	switch {
	case parent.Class() == syntax.Wrapper, parent.Is("type_conversion_expression"), parent.Is("expression_list") && len(parent.Children) == 1:
		return useOf(file, parent)
	case parent.Is("attribute") && parent.At(-1).Text == "encode", parent.Parent.Child("function").Source() == "Buffer.from" && parent.At(0) == n:
		return useOf(file, parent.Parent)
	case slices.Contains([]string{"or", "||", "??"}, operator) && n.Role == "right":
		u := useOf(file, parent)
		if left := parent.Child("left"); environment.MatchString(left.Text) && variableName.MatchString(origins.LastWord(left)) {
			u.fallBack(origins.LastWord(left))
		}
		return u
	case slices.Contains([]string{"==", "!=", "===", "!=="}, operator):
		return comparedWith(parent.At(0), parent.At(-1), n)
	case parent.Class() == syntax.Pair && parent.At(-1) == n:
		return fieldUse(file, parent)
	case parent.Is("arguments", "argument_list"):
		return argumentUse(file, file.Call(parent.Parent), n)
	case parent.Is("tuple") && len(parent.Children) == 2 && parent.At(1) == n && useOf(file, parent).name == "auth":
		return use{name: "AUTH_PASSWORD", isLogin: true, isRemote: true}
	case parent.Is("list", "array", "set", "tuple"):
		if u := useOf(file, parent); keyName.MatchString(shouted(u.name)) && strings.HasSuffix(shouted(u.name), "S") {
			return use{name: strings.TrimSuffix(shouted(u.name), "S"), isCompared: true}
		}
	}
	return use{name: origins.LastWord(targetOf(n)), isField: isEnumerated(n)}
}

func (u *use) fallBack(variable string) {
	if u.fallsBackFor = variable; isStrong(variable) || !isStrong(u.name) {
		u.name = variable
	}
}

// targetOf returns what a value is assigned to, or nil.
func targetOf(n *syntax.Node) *syntax.Node {
	position := 0
	if n.Parent.Is("expression_list") {
		position, n = slices.Index(n.Parent.Children, n), n.Parent
	}
	if n.Role != "right" && n.Role != "value" || n.Parent.Class() == syntax.Binary || n.Parent.Class() == syntax.Loop || strings.HasPrefix(n.Parent.Kind, "augmented") {
		return nil
	}
	var targets []*syntax.Node
	for _, part := range n.Parent.Children {
		if part.Is("expression_list", "pattern_list") && part.Role == "left" {
			targets = part.Children
		} else if slices.Contains([]string{"left", "name", "pattern", "property"}, part.Role) && part.Text != "," {
			targets = append(targets, part)
		}
	}
	return (&syntax.Node{Children: targets}).At(position)
}

func isEnumerated(n *syntax.Node) bool {
	return n.Parent.Is("enum_assignment") || strings.Contains(n.Enclosing("class_definition").Child("superclasses").Source(), "Enum")
}

func comparedWith(first, second, literal *syntax.Node) use {
	if first.Holds(literal) {
		first = second
	}
	name := shouted(origins.LastWord(first))
	if strings.HasPrefix(first.Source(), "typeof") || first.Class() == syntax.String {
		return use{}
	} else if vagueName.MatchString(name) || shortName.MatchString(name) {
		return use{name: name, owner: "APP", isCompared: true}
	}
	return use{name: name, isCompared: true}
}

var (
	hostKey = regexp.MustCompile(`(?i)^(host(name)?|server|addr(ess)?|database|db(name)?|port|url)$`)
	userKey = regexp.MustCompile(`(?i)^(user(name)?|login|email)$`)
)

func fieldUse(file *syntax.File, pair *syntax.Node) use {
	u := use{name: origins.LastWord(pair.At(0)), isField: !pair.Is("keyword_argument")}
	if call := pair.Parent.Parent; pair.Is("keyword_argument") && u.name == "default" {
		return argumentUse(file, file.Call(call), pair)
	} else if u.name == "key" && call.Class() == syntax.Invocation && strings.Contains(file.Call(call).Name, "jwt.") {
		u.name = "JWT_SECRET"
	}
	for _, other := range pair.Parent.Children {
		key := origins.LastWord(other.At(0))
		isLabel := strings.EqualFold(key, origins.LastWord(other.At(-1))) && other.At(-1).Bare().Class() == syntax.String
		u.isRemote = u.isRemote || hostKey.MatchString(key) && !isLabel
		u.isLogin = u.isLogin || u.isRemote || userKey.MatchString(key) && !isLabel
	}
	for n := pair.Parent; n.Parent != nil && n.Class() != syntax.Block && ownerName(u.owner) == ""; n = n.Parent {
		switch {
		case n.Class() == syntax.Invocation:
			u.owner = origins.LastWord(n.At(0))
		case n.Class() == syntax.Pair:
			u.owner = origins.LastWord(n.At(0))
		default:
			u.owner = origins.LastWord(targetOf(n))
		}
	}
	return u
}

// taker is a function that takes a secret by position.
type taker struct {
	call     *regexp.Regexp
	position int
	use
}

var takers = []taker{
	{regexp.MustCompile(`(jwt|jsonwebtoken)\.(sign|verify|encode|decode)$`), 1, use{name: "JWT_SECRET"}},
	{regexp.MustCompile(`\.SignedString$`), 0, use{name: "JWT_SECRET"}},
	{regexp.MustCompile(`^hmac\.new$`), 0, use{name: "HMAC_SECRET"}},
	{regexp.MustCompile(`^crypto\.createHmac$|^crypto/hmac\.New$`), 1, use{name: "HMAC_SECRET"}},
	{regexp.MustCompile(`^cookie-parser$|\.NewCookieStore$`), 0, use{name: "COOKIE_SECRET"}},
	{regexp.MustCompile(`(?i)(smtp|imap|ftp).*\.login$`), 1, use{name: "LOGIN_PASSWORD", isLogin: true, isRemote: true}},
	{regexp.MustCompile(`^net/smtp\.PlainAuth$`), 2, use{name: "SMTP_PASSWORD", isLogin: true, isRemote: true}},
	{regexp.MustCompile(`(SetBasicAuth|HTTPBasicAuth|HTTPDigestAuth)$`), 1, use{name: "AUTH_PASSWORD", isLogin: true, isRemote: true}},
	{regexp.MustCompile(`^sequelize(\.Sequelize)?$`), 2, use{name: "DB_PASSWORD", isLogin: true, isRemote: true}},
}

var setter = regexp.MustCompile(`^(Set|Add|set|setHeader|add_header|setdefault|Setenv|get)$`)

func argumentUse(file *syntax.File, call syntax.Call, n *syntax.Node) use {
	position, first := slices.Index(call.Arguments(), n), syntax.Unquoted(call.Argument(0, ""))
	switch {
	case position == 1 && variableName.MatchString(first) && (environment.MatchString(call.Name) || call.Method == "config") && !setter.MatchString(call.Method),
		position == 1 && strings.HasSuffix(call.Name, "environ.get") && first != "":
		u := useOf(file, call.Node)
		u.fallBack(first)
		return u
	case position == 1 && (setter.MatchString(call.Method) || call.Name == "flag.String"), n.Is("keyword_argument") && first != "":
		return use{name: first, isField: true}
	case n.Is("keyword_argument"):
		return useOf(file, call.Node)
	case comparer.MatchString(call.Method) && len(call.Arguments()) == 2:
		other := call.Arguments()[1-position]
		return comparedWith(cmp.Or(other.Child("operand"), other), nil, nil)
	}
	for _, t := range takers {
		if position == t.position && t.call.MatchString(call.Name) {
			return t.use
		}
	}
	return use{}
}
