// Recursion (Debian: gnulib, for diffseq): compare texts by divide and conquer, as diff does, and sort the changes by merging.
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { N = 6000 };
static int before[N], after[2 * N], changes[3 * N], spare[3 * N];
static ptrdiff_t diagonals[2][3 * N + 3];
static unsigned state = 1;

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define ELEMENT int
#define EQUAL(a, b) ((a) == (b))
#define OFFSET ptrdiff_t
#define EXTRA_CONTEXT_FIELDS int count;
#define NOTE_DELETE(c, i) (changes[(c)->count++] = -before[i])
#define NOTE_INSERT(c, i) (changes[(c)->count++] = after[i])
#define USE_HEURISTIC
#include "/usr/share/gnulib/lib/diffseq.h"

static unsigned pick(unsigned n) { return (state = state * 1664525 + 1013904223) / 256 % n; }

static void sort(int *items, int n) {
  if (n < 2) return;
  int half = n / 2, left = 0, right = half;
  sort(items, half), sort(items + half, n - half);
  for (int i = 0; i < n; i++) spare[i] = right == n || (left < half && items[left] <= items[right]) ? items[left++] : items[right++];
  for (int i = 0; i < n; i++) items[i] = spare[i];
}

int main(void) {
  for (int round = 1; round <= 12; round++) {
    int size = 0;
    for (int i = 0; i < N; i++) {
      before[i] = pick(40 * round);
      if (pick(100) < round) after[size++] = pick(500);
      if (pick(100) >= round) after[size++] = before[i];
    }
    struct context c = {.xvec = before, .yvec = after, .fdiag = diagonals[0] + size + 1, .bdiag = diagonals[1] + size + 1,
                        .heuristic = round % 2, .too_expensive = 256};
    compareseq(0, N, 0, size, round % 3 == 0, &c);
    sort(changes, c.count);
    printf("%d changes, median %d\n", c.count, changes[c.count / 2]);
  }
}
