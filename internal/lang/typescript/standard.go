package typescript

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"featlens/internal/code"
	"featlens/internal/lang"
	"featlens/internal/lang/resolve"
)

//go:embed standard.d.ts.txt
var standardText string

const standardPath = "<standard>.d.ts"

// standardNames gives each name in standardText a file of its own, so that a
// query parses only the few that it needs.
var standardNames = sync.OnceValue(func() map[string]func() *code.File {
	texts, name := map[string]string{}, ""
	for line := range strings.Lines(standardText) {
		for _, keyword := range []string{"interface ", "type ", "declare const "} {
			if rest, ok := strings.CutPrefix(line, keyword); ok {
				name = rest[:lang.SkipWord(rest, 0)]
			}
		}
		texts[name] += line
	}
	delete(texts, "")
	files := map[string]func() *code.File{}
	for name, text := range texts {
		files[name] = sync.OnceValue(func() *code.File {
			file, err := extractFacts(standardPath, []byte(text))
			if err != nil {
				panic(err)
			}
			return file
		})
	}
	return files
})

// standard returns the standard library's declarations of the name. They are
// never returned to a caller.
func (l *linker) standard(name string) []*code.Entity {
	if file := standardNames()[name]; file != nil {
		return l.inside(file().Module(), name)
	}
	return nil
}

func isStandard(e *code.Entity) bool { return e.File.Path == standardPath }

// isPlatformWord knows the best-known names that the language, browsers, Node or test runners bind.
var isPlatformWord = resolve.Words(`
		AbortController AbortSignal AggregateError ArrayBuffer Atomics Audio BigInt Blob Boolean BroadcastChannel Buffer Bun CSS
		Capitalize Comment ConstructorParameters Crypto DataView Date Deno Disposable Document DocumentFragment Element Error File FileList
		FileReader FinalizationRegistry FormData Function Headers Image Infinity Intl JSON JSX Lowercase Math MessageChannel
		MessagePort NaN Navigator Node NodeJS NodeList Notification Number PropertyDescriptor PropertyKey Proxy Range React Reflect
		RegExp RegExpExecArray RegExpMatchArray Request RequestInfo RequestInit Response ResponseInit Selection SharedArrayBuffer
		Storage String Symbol TemplateStringsArray Temporal Text TextDecoder TextEncoder ThisType URL URLSearchParams Uncapitalize
		Uppercase WebAssembly WebSocket Window Worker XMLHttpRequest __dirname __filename addEventListener afterAll afterEach alert
		arguments atob beforeAll beforeEach btoa caches cancelAnimationFrame cancelIdleCallback clearImmediate clearInterval
		clearTimeout confirm console crypto customElements decodeURI decodeURIComponent define describe dispatchEvent document
		encodeURI encodeURIComponent escape eval expect exports fetch getComputedStyle global globalThis history importScripts
		indexedDB isFinite isNaN it jest localStorage location matchMedia module navigator parseFloat parseInt performance
		postMessage process prompt queueMicrotask removeEventListener reportError requestAnimationFrame requestIdleCallback require
		screen self sessionStorage setImmediate setInterval setTimeout structuredClone test undefined unescape vi window
		EvalError RangeError ReferenceError SyntaxError TypeError URIError`)

// isPlatformName reports whether a name surely means the platform's, so that no script
// in the repository need be searched for it.
func isPlatformName(name string) bool {
	prefixes := []string{
		"HTML", "SVG", "DOM", "IDB", "RTC", "CSS", "WebGL", "Canvas", "EventListener", "EventSource", "EventTarget",
		"Media", "Performance", "ReadableStream", "WritableStream",
	}
	suffixes := []string{"8Array", "16Array", "32Array", "64Array", "ClampedArray", "Event", "Observer", "Stream"}
	return isPlatformWord(name) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) ||
		resolve.IsCapitalised(name) && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}
