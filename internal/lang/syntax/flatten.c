#include "flatten.h"

#include <stdbool.h>
#include <stdlib.h>

#include "arena.h"

// The binding compiles tree-sitter but cgo can't include another module's
// header, so these declarations repeat the part of api.h (0.25) that is used.
typedef struct { uint32_t row, column; } TSPoint;
typedef struct { uint32_t context[4]; const void *id, *tree; } TSNode;
typedef struct { const void *tree, *id; uint32_t context[3]; } TSTreeCursor;
typedef struct {
  void *payload;
  const char *(*read)(void *, uint32_t, TSPoint, uint32_t *);
  int encoding;
  void *decode;
} TSInput;
typedef struct { void *payload; uint32_t current_byte_offset; bool has_error; } TSParseState;
typedef struct { void *payload; bool (*progress_callback)(TSParseState *); } TSParseOptions;

void *ts_parser_new(void);
void ts_parser_delete(void *);
bool ts_parser_set_language(void *, const void *);
void *ts_parser_parse_with_options(void *, const void *, TSInput, TSParseOptions);
TSNode ts_tree_root_node(const void *);
uint32_t ts_node_descendant_count(TSNode);
uint16_t ts_node_symbol(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
TSPoint ts_node_start_point(TSNode);
TSPoint ts_node_end_point(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);
bool ts_node_has_error(TSNode);
TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

// Work is counted, not timed, so that a file is skipped on every machine or on none.
typedef struct {
  const char *text;
  uint32_t length;
  int64_t steps_left, bytes_left;
} Job;

enum { CHUNK = 4096 };

static const char *read_chunk(void *payload, uint32_t offset, TSPoint point, uint32_t *size) {
  Job *job = payload;
  // A scanner that looks far ahead from every token makes a parse quadratic.
  if (offset >= job->length || job->bytes_left < 0) {
    *size = 0;
    return "";
  }
  *size = job->length - offset < CHUNK ? job->length - offset : CHUNK;
  job->bytes_left -= *size;
  return job->text + offset;
}

static bool should_stop(TSParseState *state) {
  Job *job = state->payload;
  return --job->steps_left < 0 || job->bytes_left < 0;
}

static FlatNode flat_node(const TSTreeCursor *cursor, bool tree_has_error) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  FlatNode flat = {
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .row = ts_node_start_point(node).row,
      .end_row = ts_node_end_point(node).row,
      .symbol = ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .flags = (ts_node_is_named(node) ? FLAT_NAMED : 0) | (ts_node_is_extra(node) ? FLAT_EXTRA : 0),
  };
  if (tree_has_error) {
    flat.flags |= (ts_node_is_missing(node) ? FLAT_MISSING : 0) | (ts_node_has_error(node) ? FLAT_HAS_ERROR : 0);
  }
  return flat;
}

static FlatTree flatten(TSNode root, uint32_t max_depth) {
  FlatTree tree = {.nodes = malloc(sizeof(FlatNode) * ts_node_descendant_count(root))};
  uint32_t *open = malloc(sizeof(uint32_t) * (max_depth + 1));
  uint32_t depth = 0;
  bool has_error = ts_node_has_error(root);
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  for (bool more = true; more;) {
    open[depth] = tree.count;
    tree.nodes[tree.count++] = flat_node(&cursor, has_error);
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      if (++depth > max_depth) {
        tree.status = FLAT_TOO_DEEP;
        break;
      }
      continue;
    }
    for (;;) {
      tree.nodes[open[depth]].next = tree.count;
      if (ts_tree_cursor_goto_next_sibling(&cursor)) break;
      if (!(more = ts_tree_cursor_goto_parent(&cursor))) break;
      depth--;
    }
  }
  ts_tree_cursor_delete(&cursor);
  free(open);
  return tree;
}

FlatTree featlens_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth) {
  // A step is a hundred parser operations. Real code needs under one operation a
  // byte, and reads each byte a few times.
  Job job = {text, length, 2000 + length / 20, (64 << 20) + 200 * (int64_t)length};
  Arena arena;
  featlens_open_arena(&arena);
  void *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  void *parsed = ts_parser_parse_with_options(parser, NULL, (TSInput){&job, read_chunk},
                                              (TSParseOptions){&job, should_stop});
  FlatTree tree = {.status = FLAT_TOO_HARD};
  if (parsed && job.bytes_left >= 0) tree = flatten(ts_tree_root_node(parsed), max_depth);
  // The tree goes with the arena, but a grammar's scanner has memory of its own.
  ts_parser_delete(parser);
  featlens_close_arena();
  return tree;
}
