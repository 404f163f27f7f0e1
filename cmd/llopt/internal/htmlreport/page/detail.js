// One function: its figures, its code, and the toolbar that moves through the code.

let shownFunction = null;
let shownCode = null;

const openedFunction = () => report.functions.find((fn) => fn.name === view.fn && (fn.file ?? "") === view.in);
const linkTo = (fn) => ({ fn: fn.name, in: fn.file ?? "" });

function openFunction(fn) {
  go(linkTo(fn));
  revealDetail();
}

function revealDetail() {
  $("detail").scrollIntoView();
  $("opened").focus({ preventScroll: true });
}

function showDetail(fn) {
  $("detail").hidden = !fn;
  const isShown = fn === shownFunction && view.code === shownCode;
  [shownFunction, shownCode] = [fn, view.code];
  if (!fn || isShown) return;

  const facts = [fn.verdict, fn.incomparable && remarkOn(fn), fn.file].filter(Boolean);
  $("opened").replaceChildren(fn.short, " ", make("span", { className: "quiet" }, facts.join(" · ")));
  $("names").hidden = !fn.demangled;
  $("demangled").textContent = fn.demangled ?? "";
  $("symbol").textContent = fn.name;
  fill($("costs"), figures.map((figure) => card(fn, figure)));

  const comparison = fn[view.code];
  const totals = report.files?.find((file) => file.name === fn.file) ?? report.total;
  $("code").replaceChildren(diffTable(comparison, view.code === "assembly" ? fn.heat : [{}, {}], totals));
  $("place").textContent = summaryOf(comparison);
  for (const code of ["assembly", "ir"]) $(`show-${code}`).ariaPressed = String(view.code === code);
  $("previous-change").disabled = $("next-change").disabled = !comparison.edits.length;
  $("next-hot").disabled = !$("code").querySelector(".hot-block");
}

function summaryOf({ after, edits }) {
  if (edits.length) return edits.length === 1 ? "1 change" : `${exact.format(edits.length)} changes`;
  return after === undefined ? "no difference" : "differs only in numbered names";
}

const stepContext = 54; // the pixels, about three lines, that stay in view above the row that a step reaches

// step moves to the next or previous row of a class, and past the last one to the first. It starts
// from the row of the last step, or from the top of the window if the reader has scrolled that away.
function step(className, noun, direction) {
  const topOf = (row) => row.getBoundingClientRect().top;
  const toolbar = $("toolbar").getBoundingClientRect();
  const current = $("code").querySelector(".current");
  const isInView = current && topOf(current) >= toolbar.bottom && topOf(current) < innerHeight;
  const from = isInView ? topOf(current) : toolbar.bottom;

  const stops = [...$("code").getElementsByClassName(className)];
  const ahead = stops.filter((row) => direction * (topOf(row) - from) > 0);
  const row = (ahead.length ? ahead : stops).at(direction > 0 ? 0 : -1);
  current?.classList.remove("current");
  row.classList.add("current");
  scrollBy(0, topOf(row) - toolbar.height - stepContext);
  $("place").textContent = `${noun} ${exact.format(stops.indexOf(row) + 1)} of ${exact.format(stops.length)}`;
}

function setUpToolbar() {
  $("to-list").onclick = () => revealFunctions();
  $("previous-change").onclick = () => step("change", "change", -1);
  $("next-change").onclick = () => step("change", "change", 1);
  $("next-hot").onclick = () => step("hot-block", "hot block", 1);
  $("next-hot").hidden = !wasRun;
  for (const code of ["assembly", "ir"]) {
    $(`show-${code}`).onclick = () => {
      adjust({ ...linkTo(shownFunction), code });
      $("detail").scrollIntoView();
    };
  }
  // Each button has a key, which holds wherever the reader is not typing.
  document.onkeydown = (event) => {
    if (!shownFunction || event.ctrlKey || event.altKey || event.metaKey || event.target.matches("#filter, select")) return;
    const buttons = [...$("toolbar").querySelectorAll("button")];
    buttons.find((button) => button.ariaKeyShortcuts === event.key)?.click();
  };
}
