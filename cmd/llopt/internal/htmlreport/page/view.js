// The view: all that the reader has chosen. It lives in the URL's fragment, and the page is drawn
// from it alone, so Back, a reload and a copied link all show what the controls say.

const defaultView = {
  chart: wasRun && report.metric === "bytes" ? "executed" : report.metric,
  filter: "",
  file: "", // the one file whose functions are listed
  changed: "", // "1" hides the unchanged functions
  all: "", // "1" shows every figure
  sort: wasRun ? "-executed" : "", // a column's id, after "-" if the largest come first
  sortFiles: "",
  fn: "", // the symbol of the opened function,
  in: "", // and its file
  code: "assembly",
};

function viewOfURL() {
  const given = new URLSearchParams(location.hash.slice(1));
  const view = Object.fromEntries(Object.entries(defaultView).map(([key, value]) => [key, given.get(key) ?? value]));
  // A link may come from an earlier report of the same name.
  if (!figureOf(view.chart)) view.chart = defaultView.chart;
  if (!report.files?.some((file) => file.name === view.file)) view.file = "";
  if (view.code !== "ir") view.code = "assembly";
  return view;
}

let view = viewOfURL();

function urlOf(changes) {
  const chosen = Object.entries({ ...view, ...changes }).filter(([key, value]) => value !== defaultView[key]);
  return `#${new URLSearchParams(chosen)}`;
}

// adjust changes the view in place, and go makes a step that Back undoes.
function adjust(changes) {
  history.replaceState(null, "", urlOf(changes));
  showView();
}

function go(changes) {
  if (urlOf(changes) !== urlOf({})) history.pushState(null, "", urlOf(changes));
  showView();
}
