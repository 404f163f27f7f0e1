// A configuration parser and three formatters, with virtual calls and streams
// (Debian: libtomlplusplus-dev).
#include <iostream>
#include <sstream>
#include <toml++/toml.h>

static constexpr std::string_view source = R"(
title = "ferry \u00e5 times"
opened = 1987-07-05T17:45:00.25+02:00
limits = { knots = 18.5, mask = 0xfe_ed, lanes = [[1, 2], ["a", 'b\c'], []] }
notice = """
No sailing \
  in ice."""

[harbour.north]
depth = -1.25e1
first = 06:30:00

[[boat]]
name = "Tern"
built = 2001-02-28

[[boat]]
name = "Skua"
diesel.electric = true
)";

int main() {
  toml::table doc = toml::parse(source);
  toml::array &boats = *doc["boat"].as_array();
  for (int i = 0; i < 40; i++)
    boats.push_back(toml::table{{"name", "hull " + std::to_string(i * i)}, {"seats", toml::array{i, i / 4.0, i % 3 == 0}}});
  boats.erase(boats.begin() + 3, boats.end() - 2);
  doc.at_path("limits.lanes").as_array()->flatten();

  std::ostringstream text;
  text << doc;
  std::cout << text.str() << '\n' << toml::json_formatter{doc} << '\n' << toml::yaml_formatter{doc} << '\n';
  std::cout << (toml::parse(text.str()) == doc) << ' ' << doc[toml::path{"boat[1].name"}].value_or("none") << '\n';

  int refused = 0;
  size_t columns = 0;
  for (size_t length = 1; length < source.size(); length++) {
    if (source[length - 1] == '[') continue; // the parser asserts that a key follows
    try {
      (void)toml::parse(std::string{source.substr(0, length)} + "\n");
    } catch (const toml::parse_error &error) {
      refused++;
      columns += error.source().begin.column + error.description().size();
    }
  }
  std::cout << refused << ' ' << columns << '\n';
}
