let draft = JSON.parse(sessionStorage.draft ?? "{}"), file = "";

function show(answer) {
  const handle = (element) => element.dataset.action ?? element.dataset.field;
  const focused = handle(document.activeElement);
  ({draft, file} = answer);
  sessionStorage.draft = JSON.stringify(draft);
  lines("told", answer.problems);
  byId("advise").disabled = answer.problems.length > 0;
  showPanels(answer.panels);
  [...document.querySelectorAll("[data-action], [data-field]")].find((e) => handle(e) == focused)?.focus({preventScroll: true});
}

// A typed number is never dropped, and advice and saving wait for it.
let latest = Promise.resolve();
const inTurn = (job) => latest = latest.then(job);
const send = (click) => inTurn(() => ask("/position/click", {draft, click}, show));
const take = (click) => document.body.classList.contains("busy") || send(click);

byId("panels").onchange = ({target}) => send(`${target.dataset.field} ${target.value}`);
byId("clear").onclick = () => confirm("Clear this position?") && inTurn(() => ask("/position/click", {}, show));
byId("advise").onclick = () => inTurn(() => ask("/position/advise", {draft}, showAdvice));
byId("load").onchange = ({target}) => target.files[0] && inTurn(() => ask("/position/load", target.files[0], show));
byId("save").onclick = () => inTurn(() => made("a", {href: URL.createObjectURL(new Blob([file])), download: "position.toml"}).click());
take("");
