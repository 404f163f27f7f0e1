// Two texts side by side. Long stretches without a difference or a hot block are folded until clicked.

const hotShare = 0.01; // A block is hot if it makes this share of the instructions that its side executes.
const foldContext = 3; // the equal lines that stay on each side of a fold
const shortestFold = 8;

// For each line of assembly, whether its block is hot, and for a label what its block did.
function heatOfLines(lines, blocks, executed) {
  let share = 0;
  return lines.map((line) => {
    if (line.startsWith("\t")) return { hot: share >= hotShare };
    const label = line.slice(0, -1);
    const block = Object.hasOwn(blocks, label) ? blocks[label] : null;
    share = block ? block.executed / executed : 0;
    const hot = share >= hotShare;
    return { hot, count: block && `${hot ? `hot: ${(100 * share).toFixed(1)}% of executed, ` : ""}×${exact.format(block.count)}` };
  });
}

// diffTable returns the table of a comparison. A row in which a change begins has the class
// "change", and one with the label of a hot block "hot-block".
function diffTable({ before, after = before, edits }, blocks, totals) {
  const texts = [before, after].map((text) => (text ? text.split("\n") : []));
  const heat = [totals.before, totals.after].map((total, side) => heatOfLines(texts[side], blocks[side], total.executed));
  const body = make("tbody", {});

  // A line is null where its side has none.
  const cell = (side, line, className) => {
    if (line === null) return make("td", {});
    const { hot, count } = heat[side][line];
    const td = make("td", { className }, ...(count ? [make("span", { className: "count" }, count)] : []), texts[side][line] || " ");
    td.classList.toggle("hot", hot);
    return td;
  };
  const row = (left, right, differs) => {
    const tr = make("tr", {}, cell(0, left, differs ? "removed" : ""), cell(1, right, differs ? "added" : ""));
    tr.classList.toggle("hot-block", [heat[0][left], heat[1][right]].some((line) => line?.hot && line.count));
    return tr;
  };

  // Equal lines are given by their range on the left, and by how far down they are on the right.
  const equalRows = (from, to, shift) => {
    const fragment = new DocumentFragment();
    for (let i = from; i < to; i++) fragment.append(row(i, i + shift, false));
    return fragment;
  };
  const addCold = (start, end, shift) => {
    const [from, to] = [start + foldContext, end - foldContext];
    if (to - from < shortestFold) return body.append(equalRows(start, end, shift));
    const unfold = () => {
      const rows = equalRows(from, to, shift);
      const first = Object.assign(rows.firstChild, { tabIndex: -1 });
      fold.replaceWith(rows);
      first.focus({ preventScroll: true });
    };
    const fold = make("tr", { onclick: unfold },
      make("td", { className: "fold", colSpan: 2 }, make("button", {}, `show ${exact.format(to - from)} equal lines`)));
    body.append(equalRows(start, from, shift), fold, equalRows(to, end, shift));
  };
  const addEqual = (start, end, shift) => {
    let cold = start;
    for (let i = start; i < end; i++) {
      if (!heat[0][i].hot && !heat[1][i + shift].hot) continue;
      addCold(cold, i, shift);
      body.append(row(i, i + shift, false));
      cold = i + 1;
    }
    addCold(cold, end, shift);
  };

  let [done, shift] = [0, 0];
  for (const [start, end, rightStart, rightEnd] of edits) {
    addEqual(done, start, shift);
    for (let [i, j] = [start, rightStart]; i < end || j < rightEnd; i++, j++) {
      body.append(row(i < end ? i : null, j < rightEnd ? j : null, true));
      body.lastChild.classList.toggle("change", i === start);
    }
    [done, shift] = [end, rightEnd - end];
  }
  addEqual(done, texts[0].length, shift);
  const head = make("thead", {}, make("tr", {}, make("th", {}, "before"), make("th", {}, "after")));
  return make("table", { className: "diff" }, head, body);
}
