#include <stddef.h>

// An Arena serves all of tree-sitter's allocations on one thread, and frees them at once. The system's
// allocator, and taking a tree apart node by node, would cost a fifth of a parse.
typedef struct {
  char *next, *limit;
  // Each chunk, and each freed block, starts with a pointer to the next in its list. Chunks have one size, and a large block is apart.
  void *chunks, *spare_chunks, *large, *freed[96];
} Arena;

// After this, tree-sitter may allocate only between featlens_open_arena and featlens_close_arena.
void featlens_use_arenas(void);
void featlens_open_arena(Arena *);
void featlens_close_arena(void);
