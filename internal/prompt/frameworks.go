package prompt

import (
	"regexp"
	"sync"
)

// These are the conventions of test frameworks, which cut across languages: JUnit's
// are also unittest's and testify's, and Mocha's are also Jest's and Ginkgo's. Those
// of one language are in its lang.Tests.
var (
	// testMarks is what a test's file adds to the name of the file that it tests.
	testMarks = pattern(`^tests?_|[._-](tests?|spec)$|(Tests?|TestCase|IT)$`)
	// supportFolder holds code that serves tests, though the language's tools don't count it as test code.
	supportFolder = pattern(`(^|/)(tests?(ing|utils?)?|mocks?|fakes?|fixtures?)/`)
	// testHeader and setUpHeader match a function's name and then, on further lines, its decorators.
	testHeader  = pattern(`(?i)^(test|(it|specify)[.(])|@\w*Test\b|#\[[\w:]*test`)
	setUpHeader = pattern(`(?i)^(set_?up|(\w+\.|just)?before(each|all|suite|test)?( |\n))`)
)

// pattern compiles on first use, since most queries aren't about tests.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
