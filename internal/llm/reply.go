package llm

import (
	"fmt"
	"math/bits"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"featlens/internal/prompt"
	"featlens/internal/text"
)

// Reply is a model's turn, without the reasoning that the API keeps apart.
type Reply struct {
	Text string
	// Problem is empty only if the model read the whole prompt and finished its
	// turn. Otherwise it names the cause and the remedy, and Text must not be used.
	Problem string
	// Retry is set if sending the same request once more may cure the Problem.
	Retry bool
	Spent Spent
}

// Spent is what a model was asked to read and write, in tokens.
type Spent struct {
	Requests int `json:"requests"`
	Input    int `json:"input"`
	Output   int `json:"output"`
	// Estimated is set if a server gave no counts, so that they were made here.
	Estimated bool `json:"estimated"`
}

// Add counts more requests.
func (s *Spent) Add(more Spent) {
	*s = Spent{s.Requests + more.Requests, s.Input + more.Input, s.Output + more.Output, s.Estimated || more.Estimated}
}

// answer is what a server sent, in the same terms for both APIs.
type answer struct {
	text string
	// finish is why the model stopped, and detail is what the server adds about that.
	finish, detail string
	// input includes the tokens that the server had cached.
	input, output int
	isOllama      bool
}

// finishUnreported stands for a server that has no field for the finish reason.
// One that has the field and leaves it null says that the model has not finished,
// as Ollama does when it gives up on a model that repeats itself.
const finishUnreported = "unreported"

// textOf reads content that is a string or a list of parts. Reasoning comes in
// parts of other types.
func textOf(content gjson.Result) string {
	if !content.IsArray() {
		return content.Str
	}
	var joined strings.Builder
	for _, part := range content.Get(`#(type=="text")#.text`).Array() {
		joined.WriteString(part.Str)
	}
	return joined.String()
}

const largerWindow = "give it a larger context window (for Ollama, set OLLAMA_CONTEXT_LENGTH), or lower generate's --budget"

func (a answer) reply(request Request) Reply {
	sent := request.System + "\n" + strings.Join(request.Turns, "\n")
	reply := Reply{Text: a.text, Spent: Spent{1, a.input, a.output, false}}
	if a.input == 0 && a.output == 0 {
		reply.Spent = Spent{1, prompt.Tokens(sent), prompt.Tokens(a.text), true}
	}
	if a.isPromptCut(sent) {
		reply.Problem = fmt.Sprintf("the server cut the prompt short, to %d tokens, so the model saw only part; %s", a.input, largerWindow)
		return reply
	}
	if cause, remedy, retry := a.ending(request.MaxTokens); cause != "" {
		if a.detail != "" {
			cause += ": " + text.Printable(strings.Join(strings.Fields(a.detail), " "))
		}
		reply.Problem, reply.Retry = cause+"; "+remedy, retry
	}
	return reply
}

// ending explains every finish reason but the known normal ones.
func (a answer) ending(maxTokens int) (cause, remedy string, retry bool) {
	finish := strings.ToLower(a.finish)
	switch {
	case finish == finishUnreported && a.output >= maxTokens:
		finish = "length"
	case finish == finishUnreported && strings.Count("\n"+a.text, "\n```")%2 == 1:
		finish = ""
	case finish == "length" && a.hasRealCounts() && a.output < maxTokens*9/10:
		finish = "model_length"
	}
	named := fmt.Sprintf(" (finish reason %.40q)", a.finish)
	switch finish {
	case "stop", "end_turn", "stop_sequence", "eos", "eos_token", finishUnreported:
		return "", "", false
	case "length", "max_tokens":
		return "the reply was cut off at its limit of tokens", "raise --max-tokens, or use a model that is briefer", false
	case "model_length", "model_context_window_exceeded":
		return "the reply was cut off before --max-tokens, when the model's context window was full", largerWindow, false
	case "refusal":
		return "the model refused the request", "reword the requirement, or use another model", false
	case "content_filter":
		return "the provider's content filter stopped the reply", filterRemedy, false
	case "repetition":
		return "the server stopped the model for repeating itself" + named, "raise --temperature, or use another model", true
	case "abort", "error":
		return "the server broke off the reply" + named, "try again, and look at the server's log if it recurs", true
	case "insufficient_system_resource":
		return "the server ran short of capacity during the reply" + named, "try again later", true
	case "pause_turn", "tool_use", "tool_calls", "function_call":
		return "the model stopped to use a tool" + named, "try again, or turn off the tools that the server adds", true
	case "":
		return "the reply ended before the model had finished", "try again, with a higher --temperature if it repeats itself", true
	}
	return "the reply ended in a way that isn't known to be normal" + named, "try again, or look the reason up in the server's manual", true
}

// isPromptCut notices a server that drops what doesn't fit the model's window and
// reports success. The only trace is its count of the tokens that it kept.
// Ollama drops whole turns from the start, and then cuts the last one: to about
// half the window, or in older versions to exactly the window.
func (a answer) isPromptCut(sent string) bool {
	if isWindowSize := a.input >= 1024 && bits.OnesCount(uint(a.input)) == 1; isWindowSize {
		return a.isOllama || a.input < prompt.Tokens(sent)
	}
	return (a.isOllama && a.input > 0 || a.hasRealCounts()) && a.input < fewestTokens(sent)
}

// hasRealCounts is false for a proxy that makes its counts up, such as 1 and 1
// or the number of words. The reply shows it, since its whole text is here.
func (a answer) hasRealCounts() bool {
	const halfOfSmallestWindow = 256
	return a.input >= halfOfSmallestWindow && a.output >= fewestTokens(a.text)
}

// fewestTokens is a count that no model's tokenizer should go below. On code and
// English, none is much thriftier than ours. On other scripts some need a third
// as many tokens, so those aren't counted.
func fewestTokens(s string) int {
	ascii := strings.FieldsFunc(s, func(r rune) bool { return r > unicode.MaxASCII })
	return prompt.Tokens(strings.Join(ascii, "")) * 3 / 4
}
