// Recursive descent (Debian: librapidxml-dev): write a deep document, parse it in two ways, and walk its tree.
#include <cstdio>
#include <rapidxml/rapidxml.hpp>
#include <string>

static unsigned state = 1;

static unsigned pick(unsigned n) { return (state = state * 1664525 + 1013904223) / 256 % n; }

static void element(std::string &out, int depth) {
  static const char *const names[] = {"book", "chapter", "p", "note", "ns:item"};
  const char *name = names[pick(5)];
  out += std::string("<") + name;
  for (unsigned i = pick(4); i > 0; i--) out += " a" + std::to_string(i) + "='" + std::to_string(pick(9999)) + "&amp;&#233;'";
  out += ">";
  for (unsigned i = depth ? 2 + pick(3) : 0; i > 0; i--) element(out, depth - 1);
  static const char *const texts[] = {"  some   words &lt;here&gt; ", "<!-- aside -->", "<![CDATA[a < b]]>", "<br/>\n"};
  out += std::string(texts[pick(4)]) + "</" + name + ">";
}

static unsigned long walk(const rapidxml::xml_node<> *node) {
  unsigned long sum = node->type() + node->value_size();
  if (auto *a = node->first_attribute("a2")) sum += a->value()[0];
  for (auto *child = node->first_node(); child; child = child->next_sibling()) sum = sum * 3 + walk(child);
  return sum + (node->first_node("NOTE", 4, false) != nullptr);
}

template <int Flags>
static unsigned long parse(std::string text) {
  rapidxml::xml_document<> document;
  try {
    document.parse<Flags>(text.data());
  } catch (const rapidxml::parse_error &fault) {
    return fault.where<char>() - text.data();
  }
  return walk(&document);
}

int main() {
  std::string text;
  element(text, 7);
  unsigned long sum = 0;
  for (int i = 0; i < 12; i++) {
    sum += parse<rapidxml::parse_default>(text);
    sum += parse<rapidxml::parse_full | rapidxml::parse_normalize_whitespace>(text.substr(0, text.size() - i % 2 * 999 * i));
  }
  std::printf("%zu bytes, %lx\n", text.size(), sum);
}
