package twins

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"forge/internal/syntax"
	"forge/internal/text"
	"forge/repair/internal/rewrite"
	"forge/repair/internal/sweep"
)

var safeYAML = map[string]string{
	"yaml.load": "safe_load", "yaml.unsafe_load": "safe_load", "yaml.full_load": "safe_load",
	"yaml.load_all": "safe_load_all", "yaml.unsafe_load_all": "safe_load_all", "yaml.full_load_all": "safe_load_all",
}

var stockLoaders = text.Words(`yaml.Loader yaml.CLoader yaml.FullLoader yaml.CFullLoader yaml.UnsafeLoader yaml.CUnsafeLoader
	yaml.loader.Loader yaml.loader.FullLoader yaml.loader.UnsafeLoader`)

func loadYAML(s source, call syntax.Call) *sweep.Finding {
	if s.Language != syntax.Python || safeYAML[call.Name] == "" {
		return nil
	}
	loader := call.Argument(1, "Loader")
	switch name := s.Resolve(loader); {
	case strings.Contains(name, "Safe") || strings.Contains(name, "BaseLoader"):
		return nil
	case loader != nil && (!stockLoaders[name] || call.Arguments()[0].Holds(loader)) || len(call.Arguments()) > 2:
		return sweep.Leave(call.Node, "the YAML loader is not known to be safe; derive it from yaml.SafeLoader")
	case usesPythonTags(s.project):
		return sweep.Leave(call.Node, "the project has YAML tags that safe_load would refuse; register them on yaml.SafeLoader")
	}
	f := sweep.Change(call.Node, "YAML is read with safe_load")
	if s.redirect(f, call, "yaml", safeYAML[call.Name]); loader != nil {
		f.Edits = append(f.Edits, without(call.Arguments()[1]))
		release(f, loader)
	}
	return f
}

func usesPythonTags(p *rewrite.Project) bool {
	return slices.ContainsFunc(p.Files, func(name string) bool {
		signs := map[string][]string{".yaml": {"!!python/"}, ".yml": {"!!python/"}, ".py": {"yaml.add_constructor", "yaml.add_multi_constructor", "YAMLObject"}}[path.Ext(name)]
		if len(signs) == 0 || syntax.IsTest(name) {
			return false
		}
		data, _ := p.Folder.Read(name, rewrite.MaxSourceBytes) // what cannot be read shows no tags
		return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(data, []byte(sign)) })
	})
}

var objectLoaders = text.Words(`pickle.load pickle.loads pickle.Unpickler cPickle.load cPickle.loads _pickle.load _pickle.loads marshal.load
	marshal.loads dill.load dill.loads cloudpickle.load cloudpickle.loads jsonpickle.decode pandas.read_pickle
	node-serialize.unserialize serialize-to-js.deserialize funcster.deepDeserialize`)

func unpickle(s source, call syntax.Call) *sweep.Finding {
	isCopy := strings.HasSuffix(s.Resolve(call.Argument(0, "")), ".dumps()")
	switch {
	case objectLoaders[call.Name] && (s.isNamed || !isCopy):
		return sweep.Leave(call.Node, "%s can run code, and no safe loader reads its format; store JSON instead, and convert what is stored", call.Name)
	case call.Name == "torch.load" && call.Argument(-1, "weights_only").Is("false"):
		return sweep.Leave(call.Node, "torch.load can run code; save only the weights, and load them with weights_only=True")
	case call.Name == "encoding/gob.NewDecoder" && s.Resolve(call.Argument(0, "")) == "net/http.Request().Body":
		return sweep.Leave(call.Node, "gob is not for data from others, and clients would have to change with it; take JSON instead")
	}
	return nil
}
