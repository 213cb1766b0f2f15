let shown = {draft: JSON.parse(sessionStorage.draft ?? "{}")}, advisedFile;
const earlier = []; // the drafts that Undo goes back to

function show(answer, isUndoable = true) {
  if (!answer.ok) return;
  if (isUndoable && shown.file && shown.file != answer.file) earlier.push(shown.draft);
  const handle = (element) => element.dataset.action ?? element.dataset.field;
  const focused = handle(document.activeElement), wasField = document.activeElement.matches("input");
  shown = answer;
  sessionStorage.draft = JSON.stringify(shown.draft);
  showTable(shown);
  byId("resume").hidden = true;
  byId("problems").replaceChildren(...shown.problems.map((textContent) => made("li", {textContent})));
  byId("latest").textContent = shown.problems[0] ?? "";
  byId("undo").disabled = !earlier.length;
  markAdviceIfOutdated();
  if (!advisedFile) byId("advice").replaceChildren();
  const same = all("[data-action], [data-field]").find((element) => handle(element) == focused);
  if (wasField) same?.focus();
  else focusFirst(shown.draft.cursor ? "#palette g[data-action]" : "#board [data-action]", "#table [data-action]");
}

function markAdviceIfOutdated() {
  const isOutdated = Boolean(advisedFile) && advisedFile != shown.file;
  byId("advice").classList.toggle("outdated", isOutdated);
  byId("outdated")?.remove();
  if (isOutdated) byId("advice").prepend(made("p", {id: "outdated", textContent: "The position has changed since this advice."}));
}

// One thing at a time and in order, so that no click and no typed number is dropped.
let latest = Promise.resolve();
const inTurn = (job) => latest = latest.then(job);
const take = (click) => inTurn(async () => show(await ask("/position/click", {draft: shown.draft, click})));

// The parts of the table that hold an advised move give way to pictures that can show it.
function drawOn({panels}, moves, chosen) {
  if (advisedFile != shown.file) return;
  const holds = ({picture}) => moves.some(({action}) => picture.includes(`data-action="${action}"`));
  const holding = panels.filter(holds).map((panel) => ({...panel, seat: panel.seat === null ? null : 0}));
  const isReplaced = (own) => holding.some(({kind, seat}) => own.kind == kind && own.seat === seat);
  showTable({...shown, me: 0, prompt: "The advised moves are drawn on the table.", panels: [...holding, ...shown.panels.filter((own) => !isReplaced(own))]});
  for (const figure of all("#board, #table figure")) if (moves.some(({action}) => buttonFor(action, figure))) figure.inert = true;
  byId("resume").hidden = false;
  drawOnTable(moves, chosen);
}

byId("advise").onclick = () => inTurn(async () => {
  advisedFile = undefined;
  byId("advice").className = "";
  byId("advice").replaceChildren(made("p", {textContent: shown.problems.length ? "First mend this:" : "Playing the moves out…"}));
  bringAdviceIntoView();
  if (shown.problems.length) return;
  const advice = await ask("/position/advise", {draft: shown.draft});
  if (!advice.ok) return byId("advice").replaceChildren();
  advisedFile = shown.file;
  showAdvice(advice, advice.panels, {choose: (moves, chosen) => drawOn(advice, moves, chosen)});
  bringAdviceIntoView();
});

openRival = (seat) => take(`seat ${seat}`);
byId("resume").onclick = () => show(shown);
byId("table").addEventListener("change", ({target}) => target.dataset.field && take(`${target.dataset.field} ${target.value}`));
byId("undo").onclick = () => inTurn(async () => earlier.length && show(await ask("/position/click", {draft: earlier.pop()}), false));
byId("clear").onclick = () => inTurn(async () => show(await ask("/position/click", {})));
byId("choose-file").onclick = () => byId("load").click();
byId("load").onchange = ({target}) => {
  const [file] = target.files;
  if (file) inTurn(async () => show(await ask("/position/load", file))).then(() => target.value = "");
};
byId("save").onclick = () => inTurn(() => made("a", {href: URL.createObjectURL(new Blob([shown.file])), download: "position.toml"}).click());
take("");
