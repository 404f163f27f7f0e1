// Branchy C (Debian: libstb-dev): print a program with stb_sprintf, and cut it into tokens with stb_c_lexer.
#include <stdio.h>
#define STB_SPRINTF_IMPLEMENTATION
#define STB_SPRINTF_NOUNALIGNED
#define STB_C_LEXER_IMPLEMENTATION
#include <stb/stb_c_lexer.h>
#include <stb/stb_sprintf.h>

static char text[1 << 22], store[1 << 10];
static unsigned state = 1;

static unsigned pick(unsigned n) { return (state = state * 1664525 + 1013904223) / 256 % n; }

static int statement(char *at) {
  static const char *const operators[] = {"+", "-", "<<", ">>", "&&", "||", "==", "!=", "<=", "%", "^", "->"};
  unsigned a = pick(5000), b = pick(1 << 20), kind = pick(6);
  const char *op = operators[pick(12)];
  switch (kind) {
    case 0: return stbsp_sprintf(at, "  v%u += w%-6x %s %#x;\n", a, b, op, b);
    case 1: return stbsp_sprintf(at, "  if (x_%04u %s %.3f) y = %g;\n", a, op, b / 7.0, b * 1e-9);
    case 2: return stbsp_sprintf(at, "  say(\"%*s\\n%'d\", '%c');\n", (int)(a % 12), op, (int)b, 'a' + a % 26);
    case 3: return stbsp_sprintf(at, "  /* %$d, or %llu */ n%u--;\n", (int)b, 1ULL * a * b * b, a);
    case 4: return stbsp_sprintf(at, "  while (i++ < %+d) t[%o] |= %e; // %.2s\n", (int)a - 2500, a, b / 3.0, op);
    default: return stbsp_sprintf(at, "#line %u\n  { return(p%X); }\n", a, b);
  }
}

int main(void) {
  int size = 0;
  for (int i = 0; i < 40000; i++) size += statement(text + size);
  stb_lexer lexer;
  stb_c_lexer_init(&lexer, text, text + size, store, sizeof store);
  unsigned long tokens = 0, sum = 0;
  while (stb_c_lexer_get_token(&lexer)) {
    tokens++;
    sum = sum * 31 + lexer.token + (lexer.token == CLEX_intlit ? lexer.int_number : 0);
  }
  stb_lex_location end;
  stb_c_lexer_get_location(&lexer, text + size - 1, &end);
  printf("%d bytes, %d lines, %lu tokens, %lx\n", size, end.line_number, tokens, sum);
}
