package rules

import (
	"strings"

	"forge/internal/syntax"
	"forge/internal/task"
	"forge/internal/text"
)

var unsafeLoaders = text.Words(`pickle.load pickle.loads pickle.Unpickler cPickle.load cPickle.loads _pickle.load _pickle.loads
	marshal.load marshal.loads dill.load dill.loads cloudpickle.load cloudpickle.loads jsonpickle.decode pandas.read_pickle
	yaml.unsafe_load yaml.unsafe_load_all node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize`)

var unsafeDeserialisation = Rule{
	ID: "unsafe-deserialisation", Check: task.Vulnerabilities, Severity: task.SeverityError, Confidence: high,
	Message: "this format is not safe to load from a source that others control",
	Fix:     "Use JSON, or the library's safe loader",
	needs:   []string{"pickle|marshal|dill|yaml|torch|serialize|gob", "load|unpickler|decode|serialize|read_pickle"},
	find: calls(func(s Source, call syntax.Call) bool {
		switch call.Name {
		case "yaml.load", "yaml.load_all":
			loader := s.Resolve(call.Argument(1, "Loader"))
			return s.Language == syntax.Python && !holdsAny(loader, "Safe", "BaseLoader")
		case "torch.load":
			return call.Argument(-1, "weights_only").Is("false")
		case "encoding/gob.NewDecoder":
			return s.Resolve(call.Argument(0, "")) == "net/http.Request().Body"
		}
		// What was dumped in the same breath is a copy.
		return unsafeLoaders[call.Name] && !strings.HasSuffix(s.Resolve(call.Argument(0, "")), ".dumps()")
	}),
}
