// A sortable table of items. Each column has an id, a title, a cell for an item, and a rank: a
// string or number to sort by, or null for an item that goes last either way.

// Under each figure stand some of these.
const parts = {
  after: (figure) => ({
    id: figure.id,
    rank: (item) => (item[figure.side] ? valueOf(item, figure) : null),
    cell: (item) => make("td", { className: "value" }, valueText(item, figure)),
  }),
  change: (figure) => ({
    id: `${figure.id}.change`,
    rank: (item) => (item.omitted ? null : changeOf(item, figure)),
    cell: (item) => changeCell(signed(changeOf(item, figure), figure)),
  }),
  "%": (figure) => ({
    id: `${figure.id}.percent`,
    rank: (item) => (item.omitted ? null : changeOf(item, figure) / (valueOf(item, figure, "before") || 1)),
    cell: (item) => changeCell(percentOf(item, figure)),
  }),
};

const changeCell = (text) => make("td", { className: toneOf(text) }, text);

const byName = new Intl.Collator("en", { numeric: true }).compare;

class Table {
  #element;
  #options;
  #layout = null; // the ids of the figures for which the headings and rows were built
  #columns = [];
  #rows = new Map();
  #items = [];

  // The options are:
  //   names       the columns before the figures
  //   partTitles  the parts that each figure has
  //   sortKey     the key of the view that holds the order
  //   open        what a click on an item does
  constructor(element, options) {
    this.#element = element;
    this.#options = options;
    element.append(make("thead", {}), make("tbody", { onkeydown: (event) => this.#moveFocus(event) }));
  }

  // show lists the items in the view's order, and returns them so.
  show(items, shownFigures) {
    const layout = shownFigures.map((figure) => figure.id).join();
    const isNewLayout = layout !== this.#layout;
    if (isNewLayout) this.#build(shownFigures);
    this.#layout = layout;

    const sorted = this.#sorted(items);
    const isNewOrder = sorted.length !== this.#items.length || sorted.some((item, i) => item !== this.#items[i]);
    this.#items = sorted;
    if (isNewLayout || isNewOrder) fill(this.#element.tBodies[0], sorted.map((item) => this.#row(item)));
    if (isNewOrder) this.#element.parentElement.scrollTop = 0;
    return sorted;
  }

  // mark highlights an item. Tab stops at its row alone, or at the first, and the arrow keys reach the rest.
  mark(item) {
    for (const [other, row] of this.#rows) row.classList.toggle("chosen", other === item);
    const links = this.#links();
    const stop = links.find((link) => link.closest(".chosen")) ?? links[0];
    for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  }

  // focus moves to an item's row, or to the table if that is not listed.
  focus(item) {
    const row = this.#items.includes(item) ? this.#row(item) : this.#element.tHead;
    row.querySelector("button").focus();
  }

  #links() {
    return [...this.#element.tBodies[0].querySelectorAll("button")];
  }

  #moveFocus(event) {
    const links = this.#links();
    const at = links.indexOf(event.target);
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    if (!links[to]) return;
    [event.target.tabIndex, links[to].tabIndex] = [-1, 0];
    links[to].focus();
  }

  #build(shownFigures) {
    const { names, partTitles } = this.#options;
    const figureColumns = shownFigures.flatMap((figure) =>
      partTitles.map((title) => ({ ...parts[title](figure), title, label: `${figure.title}, ${title}` })));
    this.#columns = [...names, ...figureColumns];
    this.#rows.clear();
    const group = (figure) => make("th",
      { className: "group", colSpan: partTitles.length, title: meanings[figure.id], onclick: () => this.#sortBy(figure.id) }, figure.title);
    this.#element.tHead.replaceChildren(
      make("tr", {}, ...names.map((column) => this.#heading(column, { className: "name", rowSpan: 2 })), ...shownFigures.map(group)),
      make("tr", {}, ...figureColumns.map((column) => this.#heading(column, {}))));
  }

  // The first click puts the largest figures first, or names in their alphabetical order.
  #sortBy(id) {
    const { names, sortKey } = this.#options;
    const [first, second] = names.some((column) => column.id === id) ? [id, `-${id}`] : [`-${id}`, id];
    this.#element.parentElement.scrollTop = 0; // even if the order stays
    adjust({ [sortKey]: view[sortKey] === first ? second : first });
  }

  #heading(column, properties) {
    const onclick = () => this.#sortBy(column.id);
    const heading = make("th", { ...properties, onclick }, make("button", { ariaLabel: column.label ?? column.title }, column.title));
    heading.dataset.column = column.id;
    return heading;
  }

  #sorted(items) {
    const order = view[this.#options.sortKey];
    const [id, direction] = order.startsWith("-") ? [order.slice(1), -1] : [order, 1];
    for (const heading of this.#element.tHead.querySelectorAll("[data-column]")) {
      heading.ariaSort = heading.dataset.column !== id ? null : direction > 0 ? "ascending" : "descending";
    }
    const column = this.#columns.find((column) => column.id === id);
    if (!column) return items;
    return [...items].sort((first, second) => {
      const [a, b] = [column.rank(first), column.rank(second)];
      if (a === null || b === null) return (a === null) - (b === null);
      return direction * (typeof a === "string" ? byName(a, b) : a - b);
    });
  }

  #row(item) {
    if (!this.#rows.has(item)) this.#rows.set(item, item.omitted ? this.#omittedRow(item) : this.#measuredRow(item));
    return this.#rows.get(item);
  }

  #measuredRow(item) {
    return make("tr", { className: "opens", onclick: () => this.#options.open(item) }, ...this.#columns.map((column) => column.cell(item)));
  }

  #omittedRow({ name, omitted, reason }) {
    const why = make("td", { className: "reason", colSpan: this.#columns.length - 1 }, reason ? `${omitted}: ${reason}` : omitted);
    return make("tr", {}, make("td", { className: "name" }, name), why);
  }
}
