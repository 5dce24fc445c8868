#include "arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// A block follows a word that holds its class. The small classes differ by one word each, and the others double.
// A chunk is small enough for the system's allocator to keep it for the next parse.
enum { WORD = sizeof(uint64_t), SMALL_CLASSES = 32, CHUNK = 120 << 10 };

static _Thread_local Arena *current;

static uint64_t capacity(uint64_t class) {
  return class <= SMALL_CLASSES ? class * WORD : (uint64_t)SMALL_CLASSES * WORD << (class - SMALL_CLASSES);
}

static char *add_chunk(Arena *arena, size_t size) {
  void **chunk = malloc(WORD + size);
  if (!chunk) abort(); // As tree-sitter's own allocator does.
  *chunk = arena->chunks;
  arena->chunks = chunk;
  return (char *)chunk + WORD;
}

static void *allocate(size_t size) {
  Arena *arena = current;
  uint64_t class = size ? (size + WORD - 1) / WORD : 1;
  if (class > SMALL_CLASSES) {
    for (class = SMALL_CLASSES; capacity(class) < size;) class++;
  }
  void **reused = arena->freed[class];
  if (reused) {
    arena->freed[class] = *reused;
    return reused;
  }
  size = WORD + capacity(class);
  char *block;
  if (size > CHUNK / 8) {
    block = add_chunk(arena, size);
  } else {
    if (size > (size_t)(arena->limit - arena->next)) {
      arena->next = add_chunk(arena, CHUNK);
      arena->limit = arena->next + CHUNK;
    }
    block = arena->next;
    arena->next += size;
  }
  *(uint64_t *)block = class;
  return block + WORD;
}

static uint64_t class_of(void *block) { return ((uint64_t *)block)[-1]; }

static void release(void *block) {
  if (!block) return;
  void **list = &current->freed[class_of(block)];
  *(void **)block = *list;
  *list = block;
}

static void *allocate_zeros(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *block, size_t size) {
  if (!block) return allocate(size);
  size_t held = capacity(class_of(block));
  if (size <= held) return block;
  void *larger = memcpy(allocate(size), block, held);
  release(block);
  return larger;
}

void featlens_use_arenas(void) { ts_set_allocator(allocate, allocate_zeros, reallocate, release); }

void featlens_open_arena(Arena *arena) {
  *arena = (Arena){0};
  current = arena;
}

void featlens_close_arena(void) {
  for (void **chunk = current->chunks, **next; chunk; chunk = next) {
    next = *chunk;
    free(chunk);
  }
  current = NULL;
}
