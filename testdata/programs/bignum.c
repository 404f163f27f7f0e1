// Arbitrary-precision arithmetic (Debian: gnulib, for mini-gmp): digits of pi, an RSA round
// trip, and some number theory.
#include "/usr/share/gnulib/lib/mini-gmp.c"

static void show(const char *label, const mpz_t n, int base) {
  char *text = mpz_get_str(NULL, base, n);
  size_t length = strlen(text);
  printf("%s %zu %.24s %s\n", label, length, text, text + (length > 24 ? length - 24 : length));
  free(text);
}

// Adds weight * arctan(1 / x), scaled by unit, to sum.
static void add_arctan(mpz_t sum, long weight, unsigned long x, const mpz_t unit) {
  mpz_t power, term;
  mpz_init(power), mpz_init(term);
  mpz_mul_si(power, unit, weight);
  mpz_tdiv_q_ui(power, power, x);
  for (unsigned long n = 1; mpz_sgn(power); n += 2) {
    mpz_tdiv_q_ui(term, power, n);
    mpz_add(sum, sum, term);
    mpz_tdiv_q_ui(power, power, x * x);
    mpz_neg(power, power);
  }
  mpz_clear(power), mpz_clear(term);
}

static void prime_after(mpz_t p, unsigned long base, unsigned long exponent) {
  mpz_ui_pow_ui(p, base, exponent);
  mpz_setbit(p, 0);
  while (!mpz_probab_prime_p(p, 26)) mpz_add_ui(p, p, 2);
}

int main(void) {
  mpz_t a, b, c, p, q, n;
  mpz_init(a), mpz_init(b), mpz_init(c), mpz_init(p), mpz_init(q), mpz_init(n);

  mpz_ui_pow_ui(a, 10, 1500);
  add_arctan(b, 16, 5, a), add_arctan(b, -4, 239, a);
  show("pi", b, 10);

  static const char message[] = "the same, only less of it";
  char back[sizeof message] = "";
  prime_after(p, 3, 130), prime_after(q, 7, 75);
  mpz_mul(n, p, q);
  mpz_sub_ui(p, p, 1), mpz_sub_ui(q, q, 1), mpz_lcm(c, p, q);
  mpz_set_ui(a, 65537);
  if (!mpz_invert(c, a, c)) return 1;
  mpz_import(b, sizeof message - 1, 1, 1, 0, 0, message);
  mpz_powm(b, b, a, n), show("cipher", b, 16);
  mpz_powm(b, b, c, n), mpz_export(back, NULL, 1, 1, 0, 0, b);
  puts(back);

  mpz_fac_ui(a, 400), mpz_bin_uiui(b, 900, 333);
  mpz_gcdext(c, p, q, a, b), show("gcd", c, 36), show("cofactor", p, 10);
  mpz_rootrem(c, p, a, 5), show("root", c, 10);
  mpz_sqrtrem(c, q, b), show("remainder", q, 7);
  mpz_set_str(n, "-123456789abcdef0fedcba9876543210123", 16);
  mpz_xor(c, a, n), mpz_and(c, c, b), mpz_ior(c, c, p), mpz_fdiv_q_2exp(c, c, 77);
  mpz_cdiv_qr(p, q, c, n), show("quotient", p, 10);
  printf("%lu %lu %lu %g\n", mpz_popcount(c), mpz_hamdist(a, b), mpz_scan1(a, 0), mpz_get_d(q));
}
