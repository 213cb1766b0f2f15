const byId = (id) => document.getElementById(id);
const made = (tag, properties) => Object.assign(document.createElement(tag), properties);
const lines = (id, texts) => byId(id).replaceChildren(...texts.map((textContent) => made("li", {textContent})));

// One request at a time, so that a double click is a single move.
async function ask(path, body, then) {
  if (document.body.classList.contains("busy")) return;
  document.body.classList.add("busy");
  try {
    const json = {headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
    const response = await fetch(path, body && {method: "POST", ...(body instanceof File ? {body} : json)});
    const answer = await response.json();
    byId("error").textContent = answer.error ?? "";
    if (response.status == 409) show(await (await fetch("/game")).json());
    if (response.ok) then(answer);
  } catch {
    byId("error").textContent = "codex-sim does not answer. Start it again, and reload this page. Nothing is lost.";
  } finally {
    document.body.classList.remove("busy");
  }
}

// Pictures are SVG in which the server has escaped all text.
function showPanels(panels) {
  const scrolled = [...byId("panels").children].map((panel) => panel.scrollLeft);
  byId("panels").replaceChildren(...panels.map(({title, picture}) => {
    const figure = made("figure", {innerHTML: picture});
    figure.prepend(made("figcaption", {textContent: title}));
    return figure;
  }));
  [...byId("panels").children].forEach((panel, index) => panel.scrollLeft = scrolled[index] ?? 0);
  byId("advice").replaceChildren();
  pick("");
}

function pick(picked) {
  const each = (name, change) => document.querySelectorAll(`[data-${name}]`).forEach((e) => change(e, e.dataset[name] == picked));
  each("for", (element, is) => element.style.display = is ? "" : "none");
  each("unless", (element, is) => element.style.display = is ? "none" : "");
  each("pick", (element, is) => element.classList.toggle("picked", is));
}

function showAdvice({text, table}) {
  const all = made("details", {innerHTML: "<summary>The actions that were tried</summary>" + table});
  byId("advice").replaceChildren(made("p", {textContent: text}), table ? all : "");
}

const isShown = (element) => element.getClientRects().length > 0;

function press(event) {
  const target = event.target.closest("[data-action], [data-pick]");
  if (!target) return;
  event.preventDefault();
  if ("action" in target.dataset) return take(target.dataset.action);
  pick(target.dataset.pick);
  if (!isShown(target)) [...target.closest("svg").querySelectorAll(".picked")].find(isShown)?.focus();
}

document.addEventListener("click", press);
document.addEventListener("keydown", (event) => {
  if (event.target.matches("g") && ["Enter", " "].includes(event.key)) press(event);
});
