#include <stdint.h>

// A FlatNode is followed by its descendants; next is the index just past them.
typedef struct {
  uint32_t start, end, row, end_row, next;
  uint16_t symbol;
  uint8_t field, flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_MISSING = 2, FLAT_HAS_ERROR = 4, FLAT_EXTRA = 8 };
enum { FLAT_OK, FLAT_TOO_DEEP, FLAT_TOO_HARD };

typedef struct {
  FlatNode *nodes; // The caller frees them.
  uint32_t count;
  int status;
} FlatTree;

FlatTree featlens_parse(const void *language, const char *text, uint32_t length, uint32_t max_depth);
