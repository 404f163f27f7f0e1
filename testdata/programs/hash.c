// Straight-line arithmetic and loops over eight lanes (Debian: libxxhash-dev): four hashes of keys of all lengths, without SIMD.
#include <stdio.h>
#define XXH_VECTOR 0
#define XXH_INLINE_ALL
#include <xxhash.h>

static unsigned char data[1 << 16];

int main(void) {
  XXH64_hash_t sum = 0;
  for (size_t i = 0; i < sizeof data; i++) data[i] = XXH32(&i, sizeof i, 7);
  for (unsigned i = 0; i < 60000; i++) {
    const unsigned char *key = data + i % 4096;
    size_t size = i % 16 ? sum % 260 : sum % 3000;
    XXH128_hash_t wide = XXH3_128bits_withSeed(key, size, i % 3);
    sum += XXH32(key, size, i) ^ XXH64(key, size, sum) ^ XXH3_64bits(key, size) ^ wide.low64 ^ wide.high64;
  }
  XXH3_state_t stream;
  XXH3_INITSTATE(&stream);
  XXH3_64bits_reset(&stream);
  for (unsigned i = 0; i < 8000; i++) XXH3_64bits_update(&stream, data + i, i % 700);
  printf("%016llx %016llx\n", (unsigned long long)sum, (unsigned long long)XXH3_64bits_digest(&stream));
}
