package python

import (
	"cmp"
	"slices"
	"strings"

	"featlens/internal/lang"
)

// variableLikeModules are standard modules whose names, when unbound, are more
// often a variable that the code forgot to define.
const variableLikeModules = `
array chunk cmd code email formatter keyword numbers parser pipes profile queue resource select site stat symbol this
token trace tty wave
`

// wellKnownNames has a line for each module: its name, then the names that
// nearly always come from it.
const wellKnownNames = `
abc ABC ABCMeta abstractmethod
collections ChainMap Counter OrderedDict defaultdict deque namedtuple
concurrent.futures ProcessPoolExecutor ThreadPoolExecutor as_completed
contextlib ExitStack closing contextmanager nullcontext suppress
copy deepcopy
dataclasses asdict astuple dataclass is_dataclass
datetime timedelta timezone
decimal Decimal InvalidOperation ROUND_DOWN ROUND_HALF_EVEN ROUND_HALF_UP ROUND_UP
enum Enum IntEnum
fractions Fraction
functools cached_property cmp_to_key lru_cache partial wraps
io BytesIO StringIO
itertools chain combinations groupby islice permutations zip_longest
operator attrgetter itemgetter
pathlib Path PurePath PurePosixPath
textwrap dedent
typing Any Callable Dict Iterable Iterator List Mapping Optional Sequence Set Tuple Type TypeVar Union cast
urllib.parse parse_qs parse_qsl quote_plus unquote urlencode urljoin urlparse urlsplit urlunparse urlunsplit
uuid UUID uuid4
`

func wellKnownImport(name, source string) string {
	if isStandardModule(name) && name != "__future__" && !slices.Contains(strings.Fields(variableLikeModules), name) {
		return importAsUsed(name, source)
	}
	for line := range strings.Lines(wellKnownNames) {
		if words := strings.Fields(line); len(words) > 0 && slices.Contains(words[1:], name) {
			return "from " + words[0] + " import " + name
		}
	}
	return ""
}

// submodules are those that importing their package doesn't load.
const submodules = `
concurrent.futures html.parser http.client http.cookies http.server importlib.metadata importlib.resources
importlib.util logging.config logging.handlers urllib.error urllib.parse urllib.request xml.dom.minidom
xml.etree.ElementTree
`

// importAsUsed imports a standard module by how the source uses its
// name, which may stand for a submodule or for the module's member of that name.
func importAsUsed(name, source string) string {
	uses := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return startsExpression(source, name+suffix) })
	}
	isNamesake := slices.Contains([]string{"copy", "datetime", "fnmatch", "getpass", "glob", "pprint", "random", "time"}, name)
	isDatetimeClass := name == "datetime" && uses(".now(", ".utcnow(", ".today(", ".strptime(", ".from", ".utcfrom", ".combine(")
	if isNamesake && !uses("."+name) && uses("(") || isDatetimeClass {
		return "from " + name + " import " + name
	}
	var lines string
	for submodule := range strings.FieldsSeq(submodules) {
		if topPackage(submodule) == name && startsExpression(source, submodule) {
			lines += "import " + submodule + "\n"
		}
	}
	return cmp.Or(lines, "import "+name)
}

// startsExpression reports whether the text stands in the source's code, other
// than as a member, the end of a longer name or the name of a definition.
func startsExpression(source, text string) bool {
	for at := 0; at < len(source); at = skipToken(source, at) {
		continues := at > 0 && (source[at-1] == '.' || lang.IsWordByte(source[at-1]))
		if strings.HasPrefix(source[at:], text) && !continues && !strings.HasSuffix(source[:at], "def ") {
			return true
		}
	}
	return false
}
