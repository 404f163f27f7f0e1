// Drawing the view, at the start and whenever the URL changes.

function showView() {
  view = viewOfURL();
  showControls();
  if (report.files) showFiles();
  const listed = functionTable.show(listedFunctions(), shownFigures(view.sort));
  $("count").textContent = `${exact.format(listed.length)} of ${exact.format(report.functions.length)}`;
  showLegend();
  showChart(listed);
  showDetail(openedFunction() ?? listed[0]);
  functionTable.mark(shownFunction);
}

// After Back or Forward, the reader is where that step's view was chosen.
function showStep() {
  const [left, leftFile] = [openedFunction(), report.files?.find((file) => file.name === view.file)];
  showView();
  if (openedFunction()) revealDetail();
  else if (left) revealFunctions(left);
  else if (view.file) revealFunctions();
  else if (leftFile) fileTable.focus(leftFile);
}

history.scrollRestoration = "manual"; // A place in one function's code means nothing in another's.
window.onpopstate = showStep;
window.onresize = () => showChart(listedFunctions());
showHeader();
setUpControls();
setUpToolbar();
showView();
if (openedFunction()) revealDetail();
