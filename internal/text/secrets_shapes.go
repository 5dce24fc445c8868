package text

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// lazily compiles a pattern on its first use, so that start-up pays for none.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// shapes are the places that hold a secret whatever they are called. A pattern's first group is the
// secret. It is run only on text that holds one of its marks, which spares most text the cost.
var shapes = []struct {
	marks   []string
	pattern func() *regexp.Regexp
}{
	// Code that only names a key's first line, to strip or to test for it, has no base64 after that line.
	{[]string{"PRIVATE KEY"}, lazily(`(?s)BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-+(?:\\[nr]|[\s"'+,\\])*` +
		`((?:[\w+/=]{8,}(?:[\r\n\\"'…]| [\w+/-]|$)|(?:Proc-Type|Version|Comment):).*?)(?:-+ ?END|$)`)},
	// A password may hold "@" or "/", but host:8080/a@b has none. A signature may be cut short before the "@".
	{[]string{"://"}, lazily(`://[^\s/:'"]*:([^\s/'"]+|[^\s/'"@]*[^\s/'"@\d][^\s/'"@]*/[^\s'"@]*)@`)},
	{[]string{"…"}, lazily(`://[^\s/:'"]*:(\d*[^\s/'"@\d][^\s/'"@]*)…$`)},
	{[]string{"://"}, lazily(`://([0-9a-fA-F]{20,}):?@`)},
	// The forms of Go's MySQL driver and of Oracle.
	{[]string{"@tcp(", "@unix(", "@(", "@/"},
		lazily("[\"'`=\\s][\\w.-]*:([^\\s'\"`/][^\\s'\"`]*)@(?:tcp\\(|unix\\(|\\(|/\\w)")},
	{[]string{"jdbc:oracle:", ":1521"}, lazily(`(?:jdbc:oracle:\w+:|['"])\w+/([^\s'"@/]+)@`)},
	{[]string{"IDENTIFIED ", "identified "},
		lazily(`(?i)(?:user|to) (?:if not exists )?\S+ identified (?:with \w+ )?by \\?['"]([^'"\\\n]+)`)},
	{[]string{"PASSWORD '", "password '"}, lazily(`(?i)(?:user|role) \S+ (?:\w+ )*password '([^'\n]+)'`)},
	{[]string{"assword>", "ecret>"}, lazily(`<\w*(?:assword|ecret)>([^<\s]+)</`)},
	{[]string{":AA"}, lazily(`(\d{8,10}:AA[\w-]{30,})`)}, // A Telegram bot's token.
	{[]string{"curl "}, lazily(` (?:-u|--user) ['"]?[^\s:'"]+:([^\s'"]+)`)},
	{[]string{"mysql ", "mysqldump "}, lazily(`mysql(?:dump)?(?: -[^\sp]\S*| \w\S*)* -p'?([^\s'"]+)`)},
	{[]string{"hooks.slack.com/", "/api/webhooks/", ".office.com/webhook", "telegram.org/bot"},
		lazily(`(?:hooks\.slack\.com/\w+/|/api/webhooks/\d+/|\.office\.com/webhook\w*/|telegram\.org/bot)([\w@:-]{8,}(?:/[\w-]{8,})*)`)},
}

// tokenPrefixes start the tokens of well-known services, and JSON web tokens.
var tokenPrefixes = []string{
	"AGE-SECRET-KEY-", "AIza", "AKIA", "ASIA", "ATATT", "GOCSPX-", "NRAK-", "PMAK-", "SG.", "dapi", "dckr_pat_", "doo_v1_", "dop_v1_",
	"dp.pt.", "eyJ", "gho_", "ghp_", "ghr_", "ghs_", "ghu_", "github_pat_", "glc_", "gldt-", "glpat-", "glptt-", "glrt-", "glsa_", "gsk_",
	"hf_", "hvb.", "hvs.", "key-", "lin_api_", "npm_", "ntn_", "pplx-", "pscale_", "pul-", "pypi-", "r8_", "rk_live_", "rk_test_",
	"rubygems_", "sbp_", "shpat_", "shpca_", "shppa_", "shpss_", "sk-", "sk_live_", "sk_test_", "sntrys_", "sntryu_", "sq0atp-", "sq0csp-",
	"whsec_", "xai-", "xapp-", "xkeysib-", "xox", "ya29.",
}

// findShapes finds the secrets that are known by their form alone.
func (f *finder) findShapes() {
	for _, shape := range shapes {
		if !slices.ContainsFunc(shape.marks, func(mark string) bool { return strings.Contains(f.source, mark) }) {
			continue
		}
		for _, match := range shape.pattern().FindAllStringSubmatchIndex(f.source, -1) {
			if value := f.source[match[2]:match[3]]; !isPlaceholder(value) && !isAmong(value, " password pass ") {
				f.found = append(f.found, span{match[2], match[3]})
			}
		}
	}
	const shortest = 19
	for start, end := 0, 0; start < f.limit; start = end + 1 {
		if start > 0 && f.source[start-1] == '\\' {
			start++ // The n of "\n" is no part of a token.
		}
		end = skip(f.source, start, func(c byte) bool { return c < 0x80 && isNameByte(c) || c == '-' || c == '.' })
		if end-start < shortest {
			continue
		}
		word := strings.TrimRight(f.source[start:end], ".")
		startsWord := func(prefix string) bool { return strings.HasPrefix(word, prefix) }
		if len(word) < shortest || !slices.ContainsFunc(tokenPrefixes, startsWord) {
			continue
		}
		// Names such as npm_config_user_agent start as tokens do, but go on in words.
		longest, isPlainJSON := longestRun(word), strings.HasPrefix(word, "eyJ") && !strings.Contains(word, ".")
		if !isPlainJSON && (len(longest) >= 16 || hasDigit(longest) && len(longest) >= 10) {
			f.found = append(f.found, span{start, start + len(word)})
		}
	}
}
