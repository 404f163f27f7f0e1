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

const nameOf = (fn) => fn.demangled || fn.name;
const tone = (change) => (change > 0 ? "loss" : change < 0 ? "gain" : "quiet");
const valueOf = (figures, column) => figures?.[column.key] ?? 0;
const changeOf = (fn, column, side = "after") =>
  Number((valueOf(fn[side], column) - valueOf(fn.before, column)).toFixed(2));

// Counts are exact and shown in full. Estimates get three digits.
const exact = new Intl.NumberFormat("en");
const estimate = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const plain = (value, column) => (column.estimate ? estimate : exact).format(value);
const signed = (value, column) => (value > 0 ? "+" : "−") + plain(Math.abs(value), column);
const metric = columns.find((column) => column.key === report.metric);

function showHeader() {
  document.title = `llopt cost: ${report.before}`;
  $("title").textContent = `${report.before} → ${report.after}`;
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
  $("totals").append(...columns.map((column) => card(column.title, column, "after")));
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
const fields = [
  {
    title: "function",
    compare: (a, b) => nameOf(a).localeCompare(nameOf(b)),
    cell: (fn) => make("td", { title: nameOf(fn) }, make("button", {}, nameOf(fn))),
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

// Two texts side by side. Long stretches without a difference are folded until clicked.
function diffTable({ before, after = before, edits }) {
  const context = 3;
  const [left, right] = [before, after].map((text) => (text ? text.split("\n") : []));
  const body = make("tbody", {});
  const cell = (line, className) => (line === undefined ? make("td", {}) : make("td", { className }, line || " "));
  let [i, j] = [0, 0];

  const equalRows = (from, shift, to) => {
    const fragment = new DocumentFragment();
    for (let k = from; k < to; k++) fragment.append(make("tr", {}, cell(left[k], ""), cell(right[k + shift], "")));
    return fragment;
  };
  const equalUpTo = (end) => {
    const [shift, from, to] = [j - i, i + context, end - context];
    if (to - from < 8) return body.append(equalRows(i, shift, end));
    const fold = make("tr", { onclick: () => fold.replaceWith(equalRows(from, shift, to)) },
      make("td", { className: "fold", colSpan: 2 }, make("button", {}, `show ${to - from} equal lines`)));
    body.append(equalRows(i, shift, from), fold, equalRows(to, shift, end));
  };

  for (const [start, end, , rightEnd] of edits) {
    equalUpTo(start);
    [i, j] = [start, j + start - i];
    while (i < end || j < rightEnd) {
      body.append(make("tr", {},
        cell(i < end ? left[i++] : undefined, "removed"), cell(j < rightEnd ? right[j++] : undefined, "added")));
    }
  }
  equalUpTo(left.length);
  const head = make("thead", {}, make("tr", {}, make("th", {}, "before"), make("th", {}, "after")));
  return make("table", { className: "diff" }, head, body);
}

function choose(fn, scroll) {
  document.querySelector("tr.chosen")?.classList.remove("chosen");
  rows.get(fn).classList.add("chosen");
  const part = (title, text) => [make("h3", {}, title + (text.edits.length ? "" : text.after ? " (differs only in numbered names)" : " (no difference)")), diffTable(text)];
  $("detail").replaceChildren(
    make("h2", {}, nameOf(fn), " ", make("span", { className: "quiet" }, fn.status)),
    ...part("Assembly", fn.assembly), ...part("IR", fn.ir));
  if (scroll) $("detail").firstChild.nextSibling.scrollIntoView({ block: "nearest" });
}

$("figure").append(...columns.map((column) => make("option", { selected: column === metric }, column.title)));
$("figure").onchange = window.onresize = showChart;
$("filter").oninput = $("all").onchange = showTable;
$("all").checked = functions.every((fn) => fn.status === "unchanged");
showHeader();
showHeadings();
showTable();
if (functions.length) choose(functions[0], false);
showChart();
