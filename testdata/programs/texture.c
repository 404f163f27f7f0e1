// Small fixed loops (Debian: libstb-dev): paint a texture with stb_perlin, and compress its 4 x 4 blocks with stb_dxt.
#include <stdio.h>
#include <string.h>
#define STB_DXT_IMPLEMENTATION
#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_dxt.h>
#include <stb/stb_perlin.h>

enum { SIDE = 256 };
static unsigned char pixels[SIDE][SIDE][4];
static unsigned sum;

static void note(const unsigned char *bytes, int n) {
  for (int i = 0; i < n; i++) sum = sum * 33 + bytes[i];
}

static void compress(int top, int left) {
  unsigned char block[16][4], pairs[16][2], packed[16];
  for (int i = 0; i < 16; i++) {
    memcpy(block[i], pixels[top + i / 4][left + i % 4], 4);
    memcpy(pairs[i], block[i], 2);
  }
  stb_compress_dxt_block(packed, block[0], 0, STB_DXT_NORMAL), note(packed, 8);
  stb_compress_dxt_block(packed, block[0], 1, STB_DXT_HIGHQUAL), note(packed, 16);
  stb_compress_bc5_block(packed, pairs[0]), note(packed, 16);
}

int main(void) {
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int c = 0; c < 4; c++) pixels[y][x][c] = (int)(128 + 100 * stb_perlin_noise3(x / 9.f, y / 13.f, c + .5f, 0, 0, 0));
  for (int top = 0; top + 4 <= SIDE; top += 2)
    for (int left = 0; left + 4 <= SIDE; left += 4) compress(top, left);
  printf("%08x\n", sum);
}
