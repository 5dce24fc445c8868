package cli

import (
	"time"

	"github.com/spf13/cobra"

	"featlens/internal/llm"
)

const modelHelp = `The model is --model or FEATLENS_MODEL: openai/NAME with OPENAI_API_KEY,
anthropic/NAME with ANTHROPIC_API_KEY, or a bare name with OPENAI_BASE_URL for
DeepSeek, Ollama, vLLM or llama.cpp. With none of these, nothing is contacted.`

// modelFlags are the flags of every command that asks a model.
type modelFlags struct {
	name        string
	maxTokens   int
	timeout     time.Duration
	temperature float64
	command     *cobra.Command
}

func addModelFlags(command *cobra.Command, maxTokens int) *modelFlags {
	f := &modelFlags{command: command}
	command.Flags().StringVarP(&f.name, "model", "m", "", "the model's `name` (default: FEATLENS_MODEL)")
	command.Flags().IntVar(&f.maxTokens, "max-tokens", maxTokens, "the most `tokens` in a reply, reasoning included")
	command.Flags().DurationVar(&f.timeout, "timeout", llm.DefaultTimeout, "how long a request may take, retries included")
	command.Flags().Float64Var(&f.temperature, "temperature", 0, "how freely the model samples, a `number` from 0 to 2 (default 0)")
	return f
}

// client contacts nothing yet.
func (f *modelFlags) client() (*llm.Client, error) {
	if f.maxTokens < 1 || f.timeout <= 0 {
		return nil, usagef("--max-tokens and --timeout must be more than 0")
	}
	options := llm.Options{Timeout: f.timeout}
	if f.command.Flags().Changed("temperature") {
		options.Temperature = &f.temperature
	}
	if isInRange := f.temperature >= 0 && f.temperature <= 2; !isInRange {
		return nil, usagef("--temperature must be from 0 to 2")
	}
	client, err := llm.New(f.name, options)
	if err != nil {
		return nil, usageError{err}
	}
	return client, nil
}
