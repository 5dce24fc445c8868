package mcp

import (
	"context"
	"errors"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"featlens/internal/engine"
)

const progressInterval = 200 * time.Millisecond

// arguments are those of a tool.
type arguments interface{ repo() string }

// tool writes a reply in Markdown, within the budget that its arguments give.
type tool[A arguments] func(context.Context, *engine.Engine, A) (string, error)

// handle gives a tool its repository once that is indexed. The reply is text
// alone: a structured copy would double what the client's model must read.
func handle[A arguments](s *server, answer tool[A]) sdk.ToolHandlerFor[A, any] {
	return func(ctx context.Context, request *sdk.CallToolRequest, args A) (*sdk.CallToolResult, any, error) {
		root, err := s.choose(request, args.repo())
		if errors.Is(err, errNeedsRoots) {
			return askForRoots(), nil, nil
		}
		if err != nil {
			return nil, nil, err
		}
		reply, err := answer.call(ctx, s, request, root, args)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: reply}}}, nil, err
	}
}

// call returns as soon as it is cancelled, and leaves the work to notice.
func (t tool[A]) call(ctx context.Context, s *server, request *sdk.CallToolRequest, root string, args A) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.repositories.lifetime, cancel)()
	r, err := s.repositories.acquire(root)
	if err != nil {
		return "", inToolTerms(err)
	}
	type outcome struct {
		reply string
		err   error
	}
	finished := make(chan outcome, 1)
	go func() {
		defer s.repositories.release(r)
		select {
		case <-r.indexed:
			reply, err := recovering(s.warn, func() (string, error) { return t(ctx, r.Engine, args) })
			finished <- outcome{reply, inToolTerms(err)}
		case <-ctx.Done():
		}
	}()
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	for reported := -1; ; {
		reported = r.report(ctx, request, reported)
		select {
		case result := <-finished:
			return result.reply, result.err
		case <-ctx.Done():
			return "", ctx.Err()
		case <-ticker.C:
		}
	}
}

// report tells a caller that asked for progress how far indexing has come, and
// returns the highest count that it has been told. The protocol lets that only rise.
func (r *repository) report(ctx context.Context, request *sdk.CallToolRequest, reported int) int {
	token, count := request.Params.GetProgressToken(), r.progress.Load()
	isIndexing := true
	select {
	case <-r.indexed:
		isIndexing = count.done < count.total
	default:
	}
	if token == nil || !isIndexing || count.done <= reported {
		return reported
	}
	_ = request.Session.NotifyProgress(ctx, &sdk.ProgressNotificationParams{
		ProgressToken: token, Progress: float64(count.done), Total: float64(count.total), Message: "indexing the repository's files",
	})
	return count.done
}
