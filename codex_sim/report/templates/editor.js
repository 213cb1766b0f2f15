let draft = JSON.parse(sessionStorage.draft ?? "{}"), file = "";

function show(answer) {
  const focused = document.activeElement.dataset.action;
  ({draft, file} = answer);
  sessionStorage.draft = JSON.stringify(draft);
  lines("told", answer.problems);
  byId("advise").disabled = answer.problems.length > 0;
  showPanels(answer.panels);
  [...document.querySelectorAll("[data-action]")].find((e) => e.dataset.action == focused)?.focus({preventScroll: true});
}

const take = (click) => ask("/position/click", {draft, click}, show);
byId("clear").onclick = () => confirm("Clear this position?") && ask("/position/click", {}, show);
byId("advise").onclick = () => ask("/position/advise", {draft}, showAdvice);
byId("load").onchange = (event) => event.target.files[0] && ask("/position/load", event.target.files[0], show);
byId("save").onclick = () => made("a", {href: URL.createObjectURL(new Blob([file])), download: "position.toml"}).click();
take("");
