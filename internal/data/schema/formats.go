package schema

import (
	"errors"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"toolpact/internal/data/pattern"
)

// Format is what patterns can say of a format. All that Some matches has the format, and All matches all that has it.
type Format struct{ Example, Some, All string }

// The grammars of RFC 3986 and 3987 (URIs and IRIs), 6570 (templates) and 5321 (mailboxes).
const (
	escaped = `%[0-9A-Fa-f]{2}`
	// plain is a character of a host's name. FOREIGN stands for those that only an IRI has.
	plain     = `(?:[A-Za-z0-9._~!$&'()*+,;=-]|` + escaped + `FOREIGN)`
	inPath    = `(?:` + plain + `|[:@])`
	segments  = `(?:/` + inPath + `*)*`
	authority = `//(?:(?:` + plain + `|:)*@)?(?:\[(?:` + ipv6 + `|[vV][\dA-Fa-f]+\.[\w.~!$&'()*+,;=:-]+)\]|` + plain + `*)(?::\d*)?` + segments
	fromRoot  = `/(?:` + inPath + `+` + segments + `)?`
	tail      = `(?:\?(?:` + inPath + `|[/?])*)?(?:#(?:` + inPath + `|[/?])*)?`
	absolute  = `[A-Za-z][A-Za-z0-9+.-]*:(?:` + authority + `|` + fromRoot + `|` + inPath + `+` + segments + `)?` + tail
	reference = absolute + `|(?:` + authority + `|` + fromRoot + `|(?:` + plain + `|@)+` + segments + `)?` + tail
	foreign   = `|[^\x00-\x9f]`

	variable = `(?:\w|` + escaped + `)(?:\.?(?:\w|` + escaped + `))*(?::[1-9]\d{0,3}|\*)?`
	template = `(?:[^\x00-\x20"%<>\\^\x60{|}\x7f-\x9f]|` + escaped + `|\{[+#./;?&=,!@|]?` + variable + `(?:,` + variable + `)*\})*`

	atom    = `[\w!#$%&'*+/=?^\x60{|}~-]+`
	label   = `[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?`
	mailbox = `(?:` + atom + `(?:\.` + atom + `)*|"(?:[ !#-\[\]-~]|\\[ -~])*")@(?:` + label + `(?:\.` + label + `)*|\[(?:` + ipv4 + `|[Ii][Pp][Vv]6:` + ipv6 + `)\])`
	octet   = `(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
	ipv4    = octet + `(?:\.` + octet + `){3}`
	// ipv6 does not count the groups around a "::".
	group = `[\dA-Fa-f]{1,4}`
	ipv6  = `(?:(?:` + group + `:){6}(?:` + group + `:` + group + `|` + ipv4 + `)|(?:` + group + `(?::` + group + `)*)?::(?:(?:` + group + `:)*(?:` + group + `|` + ipv4 + `))?)`

	someDate = `[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])`
	anyDate  = `\d{4}-\d\d-\d\d`
	someTime = `(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|[+-]0\d:00)`
	anyTime  = `[\d+-]{2}:[\d+-]{2}:[\d+-]{2}(?:\.\d+)?(?:[Zz]|[+-][\d+-]{2}:[\d+-]{2})`
	anyText  = `(?:.|\s)*`
)

func exactly(example, grammar string) Format { return Format{example, grammar, grammar} }

func spelt(grammar, others string) string { return strings.ReplaceAll(grammar, "FOREIGN", others) }

// Formats has every format that the validator asserts.
var Formats = sync.OnceValue(func() map[string]Format {
	return map[string]Format{
		"email":         exactly("ada@example.com", mailbox),
		"uri":           exactly("https://example.com/", spelt(absolute, "")),
		"iri":           exactly("https://example.com/", spelt(absolute, foreign)),
		"uri-reference": exactly("/example", spelt(reference, "")),
		"iri-reference": exactly("/example", spelt(reference, foreign)),
		"uri-template":  exactly("/example/{id}", template),
		"ipv4":          exactly("192.0.2.1", ipv4),
		"uuid":          exactly("123e4567-e89b-42d3-a456-426614174000", `[\dA-Fa-f]{8}(?:-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}`),

		"date":                  {"2027-01-15", someDate, anyDate},
		"time":                  {"09:30:00Z", someTime, anyTime},
		"date-time":             {"2027-01-15T09:30:00Z", someDate + "T" + someTime, anyDate + "[Tt]" + anyTime},
		"duration":              {"P1D", `P\d+[YMWD]|PT\d+[HMS]`, `PT?\d[\dYMWDTHS]+`},
		"period":                {"2027-01-15T09:30:00Z/P1D", someDate + "T" + someTime + `/P\d+D`, anyText},
		"hostname":              {"example.com", `[A-Za-z][a-z0-9]{0,30}(?:\.[a-z]{1,30}){0,6}`, `[A-Za-z0-9.-]{1,254}`},
		"ipv6":                  {"2001:db8::1", `::1?|[\da-f]{1,4}(?::[\da-f]{1,4}){7}|(?:f{4}:){6}` + ipv4, `[\dA-Fa-f:.]{2,45}`},
		"json-pointer":          {"/example", `(?:/[\w .-]*)*`, anyText},
		"relative-json-pointer": {"0/example", `\d(?:/\w*)*`, anyText},
		"regex":                 {"example", `[\w .-]*`, anyText},
		"semver":                {"1.0.0", `[1-9]\d*\.\d\.\d`, anyText},
	}
})

// Whole returns the pattern of the texts that are all of one grammar of a Format.
func Whole(grammar string) *pattern.Pattern {
	p, _ := pattern.Compile(`^(?:` + grammar + `)$`) // a test compiles each
	return p
}

// ownFormats are checked by their grammars, since the library's checks are looser or wrong.
var ownFormats = []string{"email", "uri", "iri", "uri-reference", "iri-reference", "uri-template", "ipv4"}

var errFormat = errors.New("it does not fit the grammar")

func registerFormats(library *jsonschema.Compiler) {
	for _, name := range ownFormats {
		grammar := sync.OnceValue(func() *pattern.Pattern { return Whole(Formats()[name].All) })
		library.RegisterFormat(&jsonschema.Format{Name: name, Validate: func(v any) error {
			if s, isText := v.(string); isText && !grammar().MatchString(s) {
				return errFormat
			}
			return nil
		}})
	}
}
