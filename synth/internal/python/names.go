package python

import (
	"slices"
	"strings"
)

// The names that a blueprint's own must not take. Each list holds what the templates use in the same scope.
const (
	keywords = `and as assert async await break class continue def del elif else except finally for from global if import in
		is lambda nonlocal not or pass raise return try while with yield `

	reservedAttributes = keywords + `bool bytes float int l list is_none str dt sa mapped_column uuid4 refers_to sort_field utc_now utc_time
		utc_today limit offset q sort metadata registry type_annotation_map construct copy dict from_orm json mro parse_file
		parse_obj parse_raw register schema schema_json update_forward_refs validate model_computed_fields model_config
		model_construct model_copy model_dump model_dump_json model_extra model_fields model_fields_set model_json_schema
		model_parametrized_name model_post_init model_rebuild model_validate model_validate_json model_validate_strings`

	reservedParameters = reservedAttributes + ` account require_owner body crud db page row session status`

	reservedModules = keywords + `auth base fields health service`

	reservedClasses = `AccountId Amount Credential IsoDate Login Real Registration Request SigningKey StrictBool Token Tokens Whole BaseModel
		Field APIRouter Annotated Any Base Base64Data DatabaseDep Decimal EmailText False FiniteFloat Health I Input Int64
		JsonData List ListQuery Literal Mapped None O Output Path Query Refusal Sequence Text True Unescaped UrlText UtcMoment
		UtcTime ValidationError Closed NumberOnly Distinct Response Ignored JsonObject NotRequired TypedDict UNSET UUID`
)

func isAmong(words, name string) bool { return slices.Contains(strings.Fields(words), name) }

// escaped adds the underscore that frees a reserved name.
func escaped(name, reserved string) string {
	if isAmong(reserved, name) {
		return name + "_"
	}
	return name
}
