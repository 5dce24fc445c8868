package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"
)

// stdio checks each line before the SDK's transport reads it. The SDK ends the
// session at the first line that it can't read, so such lines are answered here instead.
type stdio struct {
	in io.Reader
	// out is shared with the SDK. A file keeps concurrent writes whole.
	out *os.File
	// batched holds the IDs that batches have used. The protocol forbids their reuse.
	batched map[jsonrpc.ID]bool
}

// Connect implements sdk.Transport.
func (s *stdio) Connect(ctx context.Context) (sdk.Connection, error) {
	s.batched = map[jsonrpc.ID]bool{}
	screened, pass := io.Pipe()
	go func() { pass.CloseWithError(s.screen(pass)) }()
	connection, err := (&sdk.IOTransport{Reader: screened, Writer: s.out, MaxLineLength: -1}).Connect(ctx)
	// The wrapper keeps the protocol's version from the connection, which would
	// end the session at a batch in the versions that have dropped batches.
	return struct{ sdk.Connection }{connection}, err
}

func (s *stdio) screen(pass io.Writer) error {
	for lines := bufio.NewReader(s.in); ; {
		line, isTooLong, err := readLine(lines)
		switch {
		case isTooLong:
			s.reject(nil, jsonrpc.CodeParseError, fmt.Sprintf("the line is longer than %d bytes", sdk.DefaultMaxLineLength))
		case len(line) == 0:
		case !json.Valid(line):
			s.reject(nil, jsonrpc.CodeParseError, "the line is not JSON; send one whole message on each line")
		default:
			for _, message := range s.accept(line) {
				if _, err := fmt.Fprintf(pass, "%s\n", message); err != nil {
					return err
				}
			}
		}
		if err != nil {
			return err
		}
	}
}

// readLine trims the line, and keeps no more of a huge one than shows it to be so.
func readLine(lines *bufio.Reader) (line []byte, isTooLong bool, err error) {
	for isPartial := true; isPartial; {
		var part []byte
		if part, isPartial, err = lines.ReadLine(); len(line) <= sdk.DefaultMaxLineLength {
			line = append(line, part...)
		}
	}
	return bytes.TrimSpace(line), len(line) > sdk.DefaultMaxLineLength, err
}

// accept returns what the SDK may read of a line of JSON. Only calls stay in a
// batch, because the SDK would wait for ever to answer a notification in one.
func (s *stdio) accept(line []byte) (accepted []json.RawMessage) {
	var members, calls []json.RawMessage
	isBatch := json.Unmarshal(line, &members) == nil && len(members) > 0
	if !isBatch {
		members = []json.RawMessage{line}
	}
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		request, isRequest := message.(*jsonrpc.Request)
		isResponse := gjson.GetBytes(member, "result").Exists() || gjson.GetBytes(member, "error").Exists()
		switch {
		case err != nil && isResponse: // A bad response gets no reply, or two peers could trade errors for ever.
		case err != nil || !isRequest && !isResponse:
			s.reject(member, jsonrpc.CodeInvalidRequest, `a request needs "jsonrpc": "2.0", a method, and a string or number as its id`)
		case !isBatch || !isRequest || !request.IsCall():
			accepted = append(accepted, member)
		case s.batched[request.ID]:
			s.reject(nil, jsonrpc.CodeInvalidRequest, "a batch has an id that was used before")
		default:
			s.batched[request.ID], calls = true, append(calls, member)
		}
	}
	if batch, _ := json.Marshal(calls); len(calls) > 0 {
		accepted = append(accepted, batch)
	}
	return accepted
}

// reject answers with the request's ID if it has a valid one, and else with null.
func (s *stdio) reject(request []byte, code int, message string) {
	id := "null"
	if given := gjson.GetBytes(request, "id"); given.Type == gjson.String || given.Type == gjson.Number {
		id = given.Raw
	}
	fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, message)
}
