// What no view changes: the title, the setup and the totals.

function showHeader() {
  document.title = `llopt cost: ${report.before}`;
  $("title").textContent = `${report.before} → ${report.after}`;
  Object.assign($("difference"), { textContent: report.difference ?? "", hidden: !report.difference });
  $("setup").textContent = report.setup;
  $("summary").textContent = report.summary;
  fill($("notes"), (report.notes ?? []).map((note) => make("li", {}, note)));
  const totalCard = (figure) => (figure.averaged ? card(report.total, figure, "the mean function") : card(report.total, figure));
  fill($("totals"), figures.filter((figure) => !figure.perFunction).map(totalCard));
}
