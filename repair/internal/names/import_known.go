package names

import (
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/scope"
)

// twofold are Python's modules that have a well-known member of their own name. Where that member has attributes too,
// the set has the module's.
var twofold = map[string]text.Set{
	"datetime": text.Words(`datetime date time timedelta timezone tzinfo UTC MINYEAR MAXYEAR`),
	"time":     nil, "glob": nil, "copy": nil, "pprint": nil, "random": nil, "getpass": nil, "fnmatch": nil,
}

// pythonMembers are the names that all but certainly come from one module.
var pythonMembers = byMember(map[string]string{
	"abc":                     `ABC ABCMeta abstractmethod`,
	"argparse":                `ArgumentParser`,
	"collections":             `Counter OrderedDict ChainMap defaultdict deque namedtuple`,
	"collections.abc":         `AsyncGenerator AsyncIterator Awaitable Callable Generator Iterable Iterator Mapping Sequence`,
	"concurrent.futures":      `ThreadPoolExecutor ProcessPoolExecutor as_completed`,
	"contextlib":              `AsyncExitStack ExitStack asynccontextmanager closing contextmanager redirect_stdout suppress`,
	"copy":                    `deepcopy`,
	"dataclasses":             `asdict astuple dataclass field`,
	"datetime":                `UTC date time timedelta timezone`,
	"decimal":                 `Decimal InvalidOperation ROUND_HALF_UP`,
	"enum":                    `Enum IntEnum StrEnum auto`,
	"fractions":               `Fraction`,
	"functools":               `cache cached_property lru_cache partial reduce total_ordering wraps`,
	"heapq":                   `heapify heappop heappush`,
	"http":                    `HTTPStatus`,
	"http.server":             `BaseHTTPRequestHandler HTTPServer`,
	"io":                      `BytesIO StringIO`,
	"itertools":               `accumulate chain combinations groupby islice permutations zip_longest`,
	"json":                    `JSONDecodeError`,
	"math":                    `ceil floor gcd isclose sqrt`,
	"operator":                `attrgetter itemgetter`,
	"os":                      `environ getenv`,
	"pathlib":                 `Path PurePath`,
	"random":                  `randint shuffle`,
	"statistics":              `mean median stdev`,
	"tempfile":                `NamedTemporaryFile TemporaryDirectory`,
	"textwrap":                `dedent`,
	"threading":               `Lock RLock Thread`,
	"time":                    `monotonic perf_counter sleep`,
	"types":                   `SimpleNamespace`,
	"typing":                  `Annotated Any ClassVar Dict Final Generic List Literal NamedTuple NoReturn Optional Protocol Self Set TYPE_CHECKING Tuple Type TypeVar TypedDict Union cast overload`,
	"unittest":                `TestCase mock`,
	"unittest.mock":           `AsyncMock MagicMock Mock patch`,
	"urllib.parse":            `parse_qs urlencode urljoin urlparse`,
	"uuid":                    `UUID uuid4`,
	"zoneinfo":                `ZoneInfo`,
	"bs4":                     `BeautifulSoup`,
	"fastapi":                 `APIRouter Depends FastAPI HTTPException`,
	"fastapi.middleware.cors": `CORSMiddleware`,
	"fastapi.responses":       `HTMLResponse JSONResponse`,
	"fastapi.testclient":      `TestClient`,
	"flask":                   `Blueprint Flask jsonify render_template url_for`,
	"pydantic":                `BaseModel ConfigDict TypeAdapter field_validator`,
	"sqlalchemy":              `create_engine`,
	"sqlalchemy.exc":          `IntegrityError`,
	"sqlalchemy.ext.asyncio":  `AsyncEngine AsyncSession async_sessionmaker create_async_engine`,
	"sqlalchemy.orm":          `DeclarativeBase Mapped mapped_column sessionmaker`,
})

// companions are names that come from a package only in a file that already imports from it.
var companions = map[string]text.Set{
	"fastapi":        text.Words(`Body Header Query Request Response status`),
	"flask":          text.Words(`Response abort redirect request session`),
	"pydantic":       text.Words(`Field ValidationError`),
	"sqlalchemy.orm": text.Words(`Session relationship`),
	"sqlalchemy":     text.Words(`Boolean Column DateTime Float ForeignKey Integer String func select text`),
}

// pythonAliases and nodeAliases give the module that a name stands for by convention.
var (
	pythonAliases = map[string]string{
		"np": "numpy", "pd": "pandas", "plt": "matplotlib.pyplot", "sns": "seaborn", "tk": "tkinter", "ET": "xml.etree.ElementTree", "sa": "sqlalchemy",
		"numpy": "numpy", "pandas": "pandas", "pytest": "pytest", "requests": "requests", "httpx": "httpx", "yaml": "yaml", "uvicorn": "uvicorn", "click": "click",
		"pydantic": "pydantic", "sqlalchemy": "sqlalchemy", "flask": "flask", "fastapi": "fastapi",
	}
	nodeAliases = map[string]string{"express": "express", "axios": "axios", "React": "react", "cors": "cors", "Fastify": "fastify"}
)

var nodeMembers = byMember(map[string]string{
	"node:child_process": `execFile execFileSync execSync spawn spawnSync`,
	"node:crypto":        `createHash createHmac randomBytes randomUUID timingSafeEqual`,
	"node:events":        `EventEmitter`,
	"node:fs":            `createReadStream createWriteStream existsSync mkdirSync mkdtempSync readFileSync readdirSync rmSync statSync writeFileSync`,
	"node:http":          `createServer`,
	"node:os":            `homedir tmpdir`,
	"node:path":          `basename dirname extname join`,
	"node:url":           `fileURLToPath pathToFileURL`,
	"node:util":          `parseArgs promisify`,
	"express":            `Router`,
	"react":              `createContext useCallback useContext useEffect useMemo useReducer useRef useState`,
	"zod":                `z`,
})

// testMembers come from the test runner.
var testMembers = text.Words(`after afterEach before beforeEach describe it test`)

func byMember(members map[string]string) map[string]string {
	modules := map[string]string{}
	for module, list := range members {
		for name := range strings.FieldsSeq(list) {
			modules[name] = module
		}
	}
	return modules
}

// wellKnown returns the imports from the standard library, or from a common package, that may supply the name.
func (n need) wellKnown() []supply {
	if n.isPython() {
		return n.knownInPython()
	}
	_, isOpened := n.attributes()
	switch {
	case n.name == "assert" || isOpened && scope.NodeModules[n.name] && n.name != "domain" && n.name != "constants":
		return []supply{{library: n.nodePromises("node:" + n.name)}}
	case (testMembers[n.name] || n.name == "expect" || n.name == "vi") && syntax.IsTest(n.module.Path):
		if n.imports(n.program.Modules, "vitest") {
			return []supply{{library: "vitest", member: n.name}}
		} else if testMembers[n.name] {
			return []supply{{library: "node:test", member: n.name}}
		}
	case n.name == "readFile" || n.name == "writeFile" || n.name == "readdir" || n.name == "mkdir":
		return []supply{{library: n.nodePromises("node:fs"), member: n.name}}
	case nodeAliases[n.name] != "":
		return []supply{{library: nodeAliases[n.name]}}
	case nodeMembers[n.name] != "":
		return []supply{{library: nodeMembers[n.name], member: n.name}}
	}
	return nil
}

// nodePromises chooses node:fs/promises where a call is awaited.
func (n need) nodePromises(module string) string {
	if module == "node:fs" && slices.ContainsFunc(n.uses, func(m *scope.Mention) bool {
		call := m.Node.Enclosing("call_expression")
		return call != nil && call.Parent.Is("await_expression") && !strings.Contains(call.At(0).Text, "promises") && !strings.HasSuffix(call.At(0).Text, "Sync")
	}) {
		return module + "/promises"
	}
	return module
}

func (n need) imports(modules []*scope.Module, library string) bool {
	return slices.ContainsFunc(modules, func(module *scope.Module) bool {
		return slices.ContainsFunc(module.Imports, func(d syntax.Dependency) bool { return d.Module == library })
	})
}

// submodules must be imported by their own names.
var submodules = text.Words(`concurrent.futures http.client http.server importlib.metadata importlib.util logging.config logging.handlers
	unittest.mock urllib.error urllib.parse urllib.request`)

func (n need) knownInPython() (all []supply) {
	attributes, isOpened := n.attributes()
	_, isTwofold := twofold[n.name]
	switch {
	case isTwofold:
		isTimeOfDay := n.name == "time" && !isOpened && !slices.ContainsFunc(n.uses, isBareCall)
		if isTimeOfDay {
			return []supply{{library: "datetime", member: n.name}}
		}
		return []supply{{library: n.name}, {library: n.name, member: n.name}}
	case isOpened && submodules[n.name+"."+attributes[0]]:
		return []supply{{library: n.name + "." + attributes[0]}}
	case isOpened && scope.PythonModules[n.name]:
		return []supply{{library: n.name}}
	case isOpened && pythonAliases[n.name] != "":
		return []supply{{library: pythonAliases[n.name]}}
	case pythonMembers[n.name] != "" && (isCapitalised(n.name) || !slices.ContainsFunc(n.uses, isPlainValue)):
		return []supply{{library: pythonMembers[n.name], member: n.name}}
	}
	for library, members := range companions {
		if members[n.name] && n.imports([]*scope.Module{n.module}, library) {
			all = append(all, supply{library: library, member: n.name})
		}
	}
	return all
}

// isPlainValue reports whether a name is used as a variable would be: not called, opened, or given as a decorator or type.
func isPlainValue(m *scope.Mention) bool {
	return m.Node.Role != "function" && m.Node.Role != "object" && !m.Node.Parent.Is("decorator", "subscript", "keyword_argument") && !isTypeUse(m)
}
