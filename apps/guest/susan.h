/* Edge detection by the SUSAN principle of S. Smith and J. Brady (1997). */
#ifndef NEARSIDE_SUSAN_H
#define NEARSIDE_SUSAN_H

#include <stdint.h>

/* How alike two pixels are, from 0 to 100, by their difference plus 255. */
typedef struct {
  uint8_t of[511];
} Likeness;

/* Whether a pixel is on an edge depends on those up to this many rows away. */
enum { SUSAN_REACH = 4 };

/* Pixels that differ by more than about `threshold` are unlike. */
void susan_prepare(Likeness* likeness, int threshold);

/* Sets `edges` to 255 on the edges of the image, and to 0 elsewhere and within three pixels of its
 * border. `responses` is room to work in. All three have width times height elements. */
void susan_find_edges(const Likeness* likeness, const uint8_t* image, int width, int height,
                      uint16_t* responses, uint8_t* edges);

#endif
