// The report, its figures, and how they are written. An "item" is a function, a file or the total.

const report = JSON.parse($("data").textContent);
const wasRun = report.frequencies === "counted";

// A figure is a column of the report, in the version that is compared with "before".
const figures = report.columns.map((column) => ({ ...column, id: column.key, side: "after" }));
const figureOf = (id) => figures.find((figure) => figure.id === id);
if (report.against) figures.push({ ...figureOf(report.metric), id: "against", title: "against", side: "against" });

// These few decide, and leave room for the names.
const mainFigures = ["bytes", wasRun ? "executed" : "instructions", "cycles", "ownCycles", "flatCycles", "against"];

const meanings = {
  bytes: "Code and jump tables.",
  instructions: "Machine instructions, as they stand in the code.",
  loads: "The instructions that read memory.",
  stores: "The instructions that write memory.",
  executed: "The instructions that ran in the function itself, without its callees.",
  cycles: `Simulated cycles ${wasRun ? "in the whole run" : "of one call"}, with those of the callees.`,
  ownCycles: "The part of the cycles that is spent in the function itself, and not in its callees.",
  uops: "Micro-operations, with those of the callees.",
  throughput: "The cycles that the busiest unit of the CPU needs: a lower bound.",
  flatCycles: "The cycles of the function as straight-line code.",
  against: `The ${report.metric} after ${report.against}.`,
};

const valueOf = (item, figure, side = figure.side) => item[side]?.[figure.key] ?? 0;

// The cycles of a function that one side lacks are in those of its callers.
const isComparable = (item, figure) => !figure.weighted || Boolean(item.before && item[figure.side] && !item.incomparable);

// Figures have two decimals, so what lies beyond is the noise of the subtraction.
const changeOf = (item, figure) =>
  isComparable(item, figure) ? Number((valueOf(item, figure) - valueOf(item, figure, "before")).toFixed(2)) : 0;

const percentOf = (item, figure) => (isComparable(item, figure) && item.percent?.[figure.id]) || "";

// Counts are exact and shown in full. Estimates get three digits.
const exact = new Intl.NumberFormat("en");
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const scientific = new Intl.NumberFormat("en", { notation: "scientific", maximumSignificantDigits: 3 });
const largestCompact = 1e15; // No suffix follows T.

function plain(value, figure) {
  if (!figure.estimate) return exact.format(value);
  return (Math.abs(value) < largestCompact ? compact : scientific).format(value);
}

const signed = (change, figure) => (change ? (change > 0 ? "+" : "") + plain(change, figure) : "");
const toneOf = (change) => (change.startsWith("+") ? "loss" : change.startsWith("-") ? "gain" : "quiet");
const valueText = (item, figure, side = figure.side) => (item[side] ? plain(valueOf(item, figure, side), figure) : "none");

// A card gives one figure of an item: its change, and the two values.
function card(item, figure, caption = `${valueText(item, figure, "before")} → ${valueText(item, figure)}`) {
  const change = percentOf(item, figure) || signed(changeOf(item, figure), figure);
  const headline = change || (isComparable(item, figure) ? "same" : "n/a");
  return make("div", { title: meanings[figure.id] },
    figure.title, " ", make("b", { className: toneOf(change) }, headline), " ", make("small", { className: "quiet" }, caption));
}
