// The chart: a bar per changed function, losses above the line and gains below. Heights follow the
// square root of the change, or one large function would flatten all the others.

const chartMargin = { left: 96, vertical: 10 };
const widestBar = 48;
const tickRoom = 24; // The height that a label needs, to stay clear of the zero's.

function showChart(functions) {
  const figure = figureOf(view.chart);
  const bars = functions.map((fn) => ({ fn, change: changeOf(fn, figure) })).filter((bar) => bar.change);
  bars.sort((a, b) => b.change - a.change);
  const chart = $("chart");
  chart.setAttribute("aria-label", `Change in ${figure.title} of each function`);
  if (!bars.length) return chart.replaceChildren(draw("text", { x: 0, y: 20 }, `No function in the list changed in ${figure.title}.`));

  const { left, vertical } = chartMargin;
  const [worst, best] = [Math.max(bars[0].change, 0), Math.min(bars.at(-1).change, 0)];
  const scale = (chart.clientHeight - 2 * vertical) / (Math.sqrt(worst) + Math.sqrt(-best));
  const zero = vertical + Math.sqrt(worst) * scale;
  const step = Math.min(Math.max(chart.clientWidth - left, 0) / bars.length, widestBar);
  const width = step > 3 ? step - 1 : step; // Thin bars have no room for a gap.
  const tick = (text, y) => draw("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, text);

  chart.replaceChildren(draw("line", { x1: left, x2: "100%", y1: zero, y2: zero }), tick("0", zero));
  if (zero > tickRoom) chart.append(tick(signed(worst, figure), vertical));
  if (zero < chart.clientHeight - tickRoom) chart.append(tick(signed(best, figure), chart.clientHeight - vertical));
  for (const [i, { fn, change }] of bars.entries()) {
    const height = Math.max(Math.sqrt(Math.abs(change)) * scale, 1);
    const text = signed(change, figure);
    const shape = { class: toneOf(text), x: left + i * step, y: change > 0 ? zero - height : zero, width, height };
    const bar = draw("rect", shape, draw("title", {}, `${fn.file ? `${fn.file}: ` : ""}${fn.short}: ${text} ${figure.title}`));
    bar.onclick = () => openFunction(fn);
    chart.append(bar);
  }
}
