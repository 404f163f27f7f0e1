// The two tables, of files and of functions, and the controls that choose what they list.

const hasOtherCode = (fn) => fn.assembly.edits.length > 0 || fn.ir.edits.length > 0;
const isChanged = (fn) => fn.status !== "unchanged" || hasOtherCode(fn);

// remarkOn says what a function's figures do not.
function remarkOn(fn) {
  if (fn.incomparable) return `cycles not comparable: ${fn.incomparable}`;
  if (!fn.before || !fn.after) return fn.verdict;
  return fn.status === "unchanged" && hasOtherCode(fn) ? "other code, same figures" : "";
}

const nameColumn = (title, nameOf, cell) => ({ id: title, title, rank: nameOf, cell });

const functionColumn = nameColumn("function", (fn) => fn.short, (fn) =>
  make("td", { className: "name", title: fn.demangled ?? "" },
    make("button", {}, fn.short), " ", make("small", { className: "quiet" }, remarkOn(fn))));

const functionTable = new Table($("functions"), {
  names: report.files
    ? [functionColumn, nameColumn("file", (fn) => fn.file, (fn) => make("td", { className: "name file" }, fn.file))]
    : [functionColumn],
  partTitles: ["after", "change"],
  sortKey: "sort",
  open: (fn) => openFunction(fn),
});

const fileTable = new Table($("files"), {
  names: [nameColumn("file", (file) => file.name, (file) => make("td", { className: "name" }, make("button", {}, file.name)))],
  partTitles: ["after", "change", "%"],
  sortKey: "sortFiles",
  open(file) {
    go({ file: file.name, filter: "", fn: "", in: "" });
    revealFunctions();
  },
});

// A figure that orders a table is shown too, so that the order can be seen.
function shownFigures(order) {
  const sortedBy = order.replace(/^-/, "").split(".")[0];
  return figures.filter(({ id }) => view.all || mainFigures.includes(id) || id === sortedBy);
}

function listedFunctions() {
  const filter = view.filter.toLowerCase();
  const matches = (fn) => [fn.short, fn.demangled, fn.name, fn.file].some((name) => name?.toLowerCase().includes(filter));
  const isHidden = (fn) => (view.file && fn.file !== view.file) || (view.changed && !isChanged(fn));
  return report.functions.filter((fn) => !isHidden(fn) && matches(fn));
}

function showFiles() {
  fileTable.show(report.files, shownFigures(view.sortFiles).filter((figure) => !figure.perFunction));
  fileTable.mark(report.files.find((file) => file.name === view.file));
}

function showLegend() {
  const entry = (term, meaning) => make("div", {}, make("dt", {}, term), make("dd", {}, meaning));
  fill($("legend"), [
    entry("after, change", "The figure after the rewrite, and by how much it differs from before. Click either to sort."),
    ...shownFigures(view.sort).map((figure) => entry(figure.title, meanings[figure.id])),
  ]);
}

// revealFunctions brings the table of functions into view, with the focus on the row of the marked one.
function revealFunctions(fn = shownFunction) {
  $("function-list").scrollIntoView();
  functionTable.focus(fn);
}

function setUpControls() {
  fill($("figure"), figures.map((figure) => new Option(figure.title, figure.id)));
  const measured = (report.files ?? []).filter((file) => !file.omitted);
  fill($("file"), [new Option("All files", ""), ...measured.map((file) => new Option(file.name, file.name))]);
  $("file").hidden = $("file-list").hidden = !report.files;

  $("figure").onchange = () => adjust({ chart: $("figure").value });
  $("file").onchange = () => adjust({ file: $("file").value });
  $("filter").oninput = () => adjust({ filter: $("filter").value });
  for (const id of ["changed", "all"]) $(id).onchange = () => adjust({ [id]: $(id).checked ? "1" : "" });
}

function showControls() {
  $("figure").value = view.chart;
  $("file").value = view.file;
  if ($("filter").value !== view.filter) $("filter").value = view.filter; // Setting it moves the caret.
  for (const id of ["changed", "all"]) $(id).checked = Boolean(view[id]);
}
