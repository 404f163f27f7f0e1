"use strict";

const $ = (id) => document.getElementById(id);
const report = JSON.parse($("data").textContent);
const { columns, functions } = report;

// Children that are strings become text nodes. Nothing on this page is parsed as markup.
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

const nameOf = (fn) => (fn.file ? `${fn.file}: ` : "") + (fn.demangled || fn.name);
const tone = (change) => (change > 0 ? "loss" : change < 0 ? "gain" : "quiet");
const valueOf = (figures, column) => figures?.[column.key] ?? 0;
// The cycles of a function that one side lacks are in those of its callers.
const compares = (fn, column, side) => !column.weighted || (fn.before && fn[side] && !fn.incomparable);
const changeOf = (fn, column, side = "after") =>
  !compares(fn, column, side) ? 0 : Number((valueOf(fn[side], column) - valueOf(fn.before, column)).toFixed(2));

// Counts are exact and shown in full. Estimates get three digits.
const exact = new Intl.NumberFormat("en");
const estimate = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = (value, column) => (column.estimate ? estimate : exact).format(value);
const signed = (value, column) => (value > 0 ? "+" : "−") + plain(Math.abs(value), column);
const totalColumns = columns.filter((column) => !column.perFunction);
const metric = columns.find((column) => column.key === report.metric);

function showHeader() {
  document.title = `llopt cost: ${report.before}`;
  $("title").textContent = `${report.before} → ${report.after}`;
  Object.assign($("difference"), { textContent: report.difference ?? "", hidden: !report.difference });
  $("setup").textContent = report.setup;
  $("summary").textContent = report.summary;
  const notes = [...(report.against ? [`“against” is the ${metric.title} after ${report.against}.`] : []), ...(report.notes ?? [])];
  $("notes").append(...notes.map((note) => make("li", {}, note)));

  const card = (title, column, side) => {
    const before = valueOf(report.total.before, column);
    const change = changeOf(report.total, column, side);
    const headline = !change ? "same" : before ? signed(Math.round((10000 * change) / before) / 100, { estimate: true }) + "%" : signed(change, column);
    const detail = `${plain(before, column)} → ${plain(before + change, column)}`;
    return make("div", {}, title, make("b", { className: tone(change) }, headline), make("small", { className: "quiet" }, detail));
  };
  $("totals").append(...totalColumns.map((column) => card(column.title, column, "after")));
  if (report.against) $("totals").append(card("against", metric, "against"));
}

// A bar per changed function, losses above the line and gains below. Heights follow the square
// root of the change, or one large function would flatten all the others.
function showChart() {
  const column = columns[$("figure").selectedIndex];
  const bars = functions.map((fn) => ({ fn, change: changeOf(fn, column) })).filter((bar) => bar.change);
  bars.sort((a, b) => b.change - a.change);
  const chart = $("chart");
  chart.setAttribute("aria-label", `Change in ${column.title} of each function`);
  if (!bars.length) return chart.replaceChildren(draw("text", { x: 0, y: 20 }, `No function changed in ${column.title}.`));

  const [worst, best] = [Math.max(bars[0].change, 0), Math.min(bars.at(-1).change, 0)];
  const scale = (chart.clientHeight - 20) / (Math.sqrt(worst) + Math.sqrt(-best));
  const zero = 10 + Math.sqrt(worst) * scale;
  const left = 80;
  const step = Math.min((chart.clientWidth - left) / bars.length, 48);
  const tick = (text, y) => draw("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, text);

  chart.replaceChildren(draw("line", { x1: left, x2: "100%", y1: zero, y2: zero }), tick("0", zero));
  if (zero > 24) chart.append(tick(signed(worst, column), 10));
  if (zero < chart.clientHeight - 24) chart.append(tick(signed(best, column), chart.clientHeight - 10));
  for (const [i, { fn, change }] of bars.entries()) {
    const height = Math.max(Math.sqrt(Math.abs(change)) * scale, 1);
    const shape = { class: tone(change), x: left + i * step, y: change > 0 ? zero - height : zero, width: step > 3 ? step - 1 : step, height };
    const bar = draw("rect", shape, draw("title", {}, `${nameOf(fn)}: ${signed(change, column)} ${column.title}`));
    bar.onclick = () => choose(fn, true);
    chart.append(bar);
  }
}

// The table's columns. Those of figures sort by the change.
const figureField = (title, column, side) => ({
  title,
  compare: (a, b) => changeOf(a, column, side) - changeOf(b, column, side),
  cell(fn) {
    const change = changeOf(fn, column, side);
    return make("td", {}, fn[side] ? plain(valueOf(fn[side], column), column) : "none", " ",
      make("span", { className: tone(change) }, change ? signed(change, column) : ""));
  },
});
const remarkOn = (fn) =>
  fn.incomparable ? `cycles not comparable: ${fn.incomparable}` : fn.before && fn.after ? "" : fn.statusWords;
const fields = [
  {
    title: "function",
    compare: (a, b) => nameOf(a).localeCompare(nameOf(b)),
    cell: (fn) => make("td", { title: `${nameOf(fn)} ${remarkOn(fn)}` },
      make("button", {}, nameOf(fn)), ...(remarkOn(fn) ? [make("small", { className: "quiet" }, remarkOn(fn))] : [])),
  },
  ...columns.map((column) => figureField(column.title, column, "after")),
  ...(report.against ? [figureField("against", metric, "against")] : []),
];

const rows = new Map(functions.map((fn) =>
  [fn, make("tr", { onclick: () => choose(fn, true) }, ...fields.map((field) => field.cell(fn)))]));
let order = { field: null, direction: 0 };

function showTable() {
  const filter = $("filter").value.toLowerCase();
  const shown = functions.filter((fn) =>
    ($("all").checked || fn.status !== "unchanged") && `${fn.name} ${nameOf(fn)}`.toLowerCase().includes(filter));
  if (order.field) shown.sort((a, b) => order.direction * order.field.compare(a, b));

  const body = $("functions").tBodies[0];
  body.replaceChildren();
  for (const fn of shown) body.append(rows.get(fn));
  if (!shown.length) body.append(make("tr", {}, make("td", { className: "quiet" }, "No function to show.")));
}

function showFiles() {
  const row = ({ name, total, omitted }) => make("tr", {}, make("td", { title: name }, total ? name : `${name} (${omitted})`),
    ...totalColumns.map((column) => (total ? figureField("", column, "after").cell(total) : make("td", {}))));
  const head = make("tr", {}, make("th", {}, "file"), ...totalColumns.map((column) => make("th", {}, column.title)));
  const body = make("tbody", {});
  for (const file of report.files) body.append(row(file));
  $("files").append(make("div", { className: "scroller" }, make("table", { className: "figures" }, make("thead", {}, head), body)));
  $("files").hidden = false;
}

function showHeadings() {
  const headings = fields.map((field) => make("th", {
    onclick() {
      order = { field, direction: order.field === field ? -order.direction : 1 };
      for (const heading of headings) heading.removeAttribute("aria-sort");
      this.setAttribute("aria-sort", order.direction > 0 ? "ascending" : "descending");
      showTable();
    },
  }, make("button", {}, field.title)));
  $("functions").tHead.append(make("tr", {}, ...headings));
}

// A block is hot if it makes this share of the instructions that its side executes.
const hotShare = 0.01;

// For each line of assembly, whether its block is hot, and for a label what its block did.
function heatOfLines(lines, blocks, total) {
  let share = 0;
  return lines.map((line) => {
    if (line.startsWith("\t")) return { hot: share >= hotShare };
    const label = line.slice(0, -1);
    const block = Object.hasOwn(blocks, label) ? blocks[label] : null;
    share = block ? block.executed / total : 0;
    const hot = share >= hotShare;
    return { hot, count: block && `${hot ? `hot: ${(100 * share).toFixed(1)}% of executed, ` : ""}×${exact.format(block.count)}` };
  });
}

// Two texts side by side. Long stretches without a difference or a hot block are folded until clicked.
function diffTable({ before, after = before, edits }, blocks = [{}, {}], totals = report.total) {
  const context = 3;
  const texts = [before, after].map((text) => (text ? text.split("\n") : []));
  const heat = [totals.before, totals.after].map((total, side) => heatOfLines(texts[side], blocks[side], total.executed));
  const body = make("tbody", {});
  const cell = (side, line, className) => {
    const { hot, count } = heat[side][line];
    const td = make("td", { className }, ...(count ? [make("span", { className: "count" }, count)] : []), texts[side][line] || " ");
    td.classList.toggle("hot", hot);
    return td;
  };
  let [i, j] = [0, 0];

  const equalRows = (from, shift, to) => {
    const fragment = new DocumentFragment();
    for (let k = from; k < to; k++) fragment.append(make("tr", {}, cell(0, k, ""), cell(1, k + shift, "")));
    return fragment;
  };
  const foldedRows = (start, shift, end) => {
    const [from, to] = [start + context, end - context];
    if (to - from < 8) return body.append(equalRows(start, shift, end));
    const fold = make("tr", { onclick: () => fold.replaceWith(equalRows(from, shift, to)) },
      make("td", { className: "fold", colSpan: 2 }, make("button", {}, `show ${to - from} equal lines`)));
    body.append(equalRows(start, shift, from), fold, equalRows(to, shift, end));
  };
  const equalUpTo = (end) => {
    const shift = j - i;
    let cold = i;
    for (let k = i; k < end; k++) {
      if (!heat[0][k].hot && !heat[1][k + shift].hot) continue;
      foldedRows(cold, shift, k);
      body.append(equalRows(k, shift, k + 1));
      cold = k + 1;
    }
    foldedRows(cold, shift, end);
  };

  for (const [start, end, , rightEnd] of edits) {
    equalUpTo(start);
    [i, j] = [start, j + start - i];
    while (i < end || j < rightEnd) {
      body.append(make("tr", {},
        i < end ? cell(0, i++, "removed") : make("td", {}), j < rightEnd ? cell(1, j++, "added") : make("td", {})));
    }
  }
  equalUpTo(texts[0].length);
  const head = make("thead", {}, make("tr", {}, make("th", {}, "before"), make("th", {}, "after")));
  return make("table", { className: "diff" }, head, body);
}

function choose(fn, scroll) {
  document.querySelector("tr.chosen")?.classList.remove("chosen");
  rows.get(fn).classList.add("chosen");
  const totals = report.files?.find((file) => file.name === fn.file).total;
  const part = (title, text, blocks) => [make("h3", {}, title + (text.edits.length ? "" : text.after ? " (differs only in numbered names)" : " (no difference)")), diffTable(text, blocks, totals)];
  $("detail").replaceChildren(
    make("h2", {}, nameOf(fn), " ", make("span", { className: "quiet" }, remarkOn(fn) || fn.statusWords)),
    ...part("Assembly", fn.assembly, fn.heat), ...part("IR", fn.ir));
  if (scroll) $("detail").firstChild.nextSibling.scrollIntoView({ block: "nearest" });
}

$("figure").append(...columns.map((column) => make("option", { selected: column === metric }, column.title)));
$("figure").onchange = window.onresize = showChart;
$("filter").oninput = $("all").onchange = showTable;
$("all").checked = functions.every((fn) => fn.status === "unchanged");
showHeader();
if (report.files) showFiles();
showHeadings();
showTable();
if (functions.length) choose(functions[0], false);
showChart();
