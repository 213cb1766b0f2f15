const last = game.steps.length - 1;
let now;

function showStep(number) {
  now = Math.min(Math.max(number, 0), last);
  const step = game.steps[now], panels = step.panels.map((index) => game.panels[index]);
  const players = game.names.map((name, seat) => ({name, score: step.scores[seat]}));
  showTable({...step, panels, players, prompt: `Step ${now} of ${last}. ${isNarrow() ? "" : step.text}`});
  for (const part of ["board", "mine", "shared"]) still(byId(part), "data-action", "data-pick");
  byId("latest").textContent = step.text;
  byId("advice").innerHTML = step.result ?? "";
  if (step.advice) showAdvice(step.advice, panels);
  for (const link of all("#history a")) link.parentNode.ariaCurrent = link.hash == `#step=${now}` ? "step" : null;
  byId("cursor")?.style.setProperty("left", `${100 * now / last}%`);
  bringAdviceIntoView();
  const line = document.querySelector("#history [aria-current]");
  if (!step.advice && !step.result) byId(isNarrow() ? "side" : "notes").scrollTop = isNarrow() ? 0 : line.offsetTop;
}

function goTo(number) {
  showStep(number);
  history.replaceState(null, "", `#step=${now}`);
}

const mistakes = game.steps.flatMap((step, number) => step.is_mistake ? [number] : []);
const goes = {
  first: () => goTo(0),
  back: () => goTo(now - 1),
  next: () => goTo(now + 1),
  last: () => goTo(last),
  mistake: () => goTo(mistakes.find((number) => number > now) ?? mistakes[0]),
};
for (const [id, go] of Object.entries(goes)) byId(id)?.addEventListener("click", go);

const keys = {Home: goes.first, ArrowLeft: goes.back, ArrowRight: goes.next, End: goes.last};
document.addEventListener("keydown", (event) => {
  if (!(event.key in keys) || event.altKey || event.metaKey || document.querySelector("dialog[open]")) return;
  event.preventDefault();
  keys[event.key]();
});

byId("graph")?.addEventListener("click", (event) => {
  const {left, width} = byId("graph").getBoundingClientRect();
  if (!event.target.closest("a")) goTo(Math.round((event.clientX - left) / width * last));
});

const linkedStep = () => location.hash.match(/^#step=(\d+)$/)?.[1];
addEventListener("hashchange", () => {
  if (!linkedStep()) return;
  showStep(Number(linkedStep()));
  byId("table").scrollIntoView({block: "nearest"});
});

byId("back-to-play").hidden = location.hostname != "127.0.0.1" && location.hostname != "localhost";
showHistory(game.steps, (step, number) => made("a", {href: `#step=${number}`, textContent: (step.is_mistake ? "A mistake: " : "") + step.text}));
showStep(Number(linkedStep() ?? game.first));
