#include "arena.h"

#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

// A block follows a word that holds its class. The small classes differ by one word each, and the others double.
enum { WORD = sizeof(uint64_t), SMALL_CLASSES = 32, CHUNK = 128 << 10 };

static _Thread_local Arena *current;

// Each of these holds the chunks that some parse has left for the next. The system would have to clear fresh ones.
enum { SHELVES = 16, MOST_SPARE_CHUNKS = 40 };
static _Atomic(void *) shelves[SHELVES];

static void *pop(void **list) {
  void **item = *list;
  if (item) *list = *item;
  return item;
}

static void push(void **list, void *item) {
  *(void **)item = *list;
  *list = item;
}

static void free_all(void *list) {
  while (list) free(pop(&list));
}

static uint64_t capacity(uint64_t class) {
  return class <= SMALL_CLASSES ? class * WORD : (uint64_t)SMALL_CLASSES * WORD << (class - SMALL_CLASSES);
}

// take adds memory to a list, and returns what follows its link. It is new memory unless some is given.
static char *take(void **list, void *memory, size_t size) {
  if (!memory && !(memory = malloc(WORD + size))) abort(); // As tree-sitter's own allocator does.
  push(list, memory);
  return (char *)memory + WORD;
}

static void *allocate(size_t size) {
  Arena *arena = current;
  uint64_t class = size ? (size + WORD - 1) / WORD : 1;
  if (class > SMALL_CLASSES) {
    for (class = SMALL_CLASSES; capacity(class) < size;) class++;
  }
  if (arena->freed[class]) return pop(&arena->freed[class]);
  size = WORD + capacity(class);
  char *block;
  if (size > CHUNK / 4) {
    block = take(&arena->large, NULL, size);
  } else {
    if (size > (size_t)(arena->limit - arena->next)) {
      arena->next = take(&arena->chunks, pop(&arena->spare_chunks), CHUNK);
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
  if (block) push(&current->freed[class_of(block)], block);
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
  for (int i = 0; i < SHELVES && !arena->spare_chunks; i++) arena->spare_chunks = atomic_exchange(&shelves[i], NULL);
  current = arena;
}

void featlens_close_arena(void) {
  void *kept = NULL;
  for (int i = 0; i < MOST_SPARE_CHUNKS && (current->chunks || current->spare_chunks); i++) {
    push(&kept, pop(current->chunks ? &current->chunks : &current->spare_chunks));
  }
  for (int i = 0; i < SHELVES && kept; i++) kept = atomic_exchange(&shelves[i], kept);
  free_all(kept);
  free_all(current->chunks);
  free_all(current->spare_chunks);
  free_all(current->large);
  current = NULL;
}
