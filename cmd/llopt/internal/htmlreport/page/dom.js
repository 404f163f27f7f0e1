// Building elements. Children that are strings become text nodes: nothing on this page is parsed as markup.

const $ = (id) => document.getElementById(id);

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function draw(tag, attributes, ...children) {
  const node = document.createElementNS($("chart").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Unlike replaceChildren(...children), this takes a list of any length.
function fill(node, children) {
  const fragment = new DocumentFragment();
  for (const child of children) fragment.append(child);
  node.replaceChildren(fragment);
}
