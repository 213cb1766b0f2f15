// Lays a position out on the table. The server has escaped all text inside the pictures.
const byId = (id) => document.getElementById(id);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isShown = (element) => element.getClientRects().length > 0;
const isNarrow = () => matchMedia("(max-width: 820px)").matches;

function made(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const LARGEST_BOARD = 1.9, SMALLEST_PANELS = 0.6, FOUR_CARDS = 432; // pixels, for a row of the shared cards
let zoom = 1, openRival = showRival;

function figureOf({title, picture, kind}) {
  const figure = made("figure", {className: kind, innerHTML: picture});
  figure.prepend(made("figcaption", {textContent: title}));
  return figure;
}

// `me` is the seat in the middle. `more` is a last element for its hand.
function showTable({panels, me, players, round = "", goal = "", alert = "", prompt = ""}, ...more) {
  const of = (seat) => panels.filter((panel) => panel.seat === seat);
  const board = of(me).find(({kind}) => kind == "board"), palette = panels.find(({kind}) => kind == "palette");
  let mine = of(me).filter((panel) => panel != board), shared = of(null).filter((panel) => panel != palette);
  if (!board && !shared.length) [mine, shared] = [[], mine];

  byId("table").classList.toggle("boardless", !board);
  byId("table").classList.toggle("editing", Boolean(palette));
  byId("players").replaceChildren(...players.map(({name, score}, seat) =>
    made("li", {className: seat == me ? "me" : ""}, made("span", {textContent: name}), made("b", {textContent: score}))));
  for (const [id, text] of Object.entries({round, goal, alert})) byId(id).textContent = text;
  setPrompt(prompt);
  byId("board").inert = false;
  byId("board").innerHTML = board?.picture ?? "";
  byId("palette").innerHTML = palette?.picture ?? "";
  byId("mine").firstChild.replaceChildren(...mine.map(figureOf), ...more);
  byId("shared").firstChild.replaceChildren(...shared.map(figureOf));
  const rivals = players.map((_, step) => (me + step) % players.length).slice(1).filter((seat) => of(seat).length);
  byId("rivals").replaceChildren(...rivals.map((seat) => rivalOf(players[seat], of(seat), seat)));
  pick("");
  fitAll();
}

function rivalOf({name, score}, panels, seat) {
  const first = panels.find(({kind}) => kind == "board") ?? panels[0];
  const picture = made("div", {innerHTML: first.picture}).querySelector("svg");
  const summary = panels.map((panel) => panel.summary).filter(Boolean).join(" · ");
  const glance = summary ? made("small", {textContent: summary}) : made("span", {className: "glance", ariaHidden: "true"}, ...(picture ? [still(picture)] : []));
  const heading = made("span", {className: "name"}, made("span", {textContent: name}), made("span", {textContent: `${score} ›`}));
  const unit = made("button", {onclick: () => openRival(seat, name, panels)}, heading, glance);
  unit.dataset.seat = seat;
  return unit;
}

function showRival(_seat, name, panels) {
  byId("rival-title").textContent = name;
  byId("rival").lastElementChild.replaceChildren(...panels.map(figureOf));
  byId("rival").showModal();
}

// Turns a picture's buttons into plain shapes.
function still(picture, ...kept) {
  for (const button of all("[role=button]", picture)) {
    for (const name of ["role", "tabindex", "data-action", "data-pick"]) if (!kept.includes(name)) button.removeAttribute(name);
    button.dataset.label = button.getAttribute("aria-label");
    button.removeAttribute("aria-label");
  }
  return picture;
}

function setPrompt(text) {
  byId("prompt").dataset.usual = byId("prompt").textContent = text;
  byId("prompt").classList.remove("pointing");
}

function pick(picked) {
  for (const group of all("#table [data-for]")) group.style.display = group.dataset.for == picked ? "" : "none";
  for (const group of all("#table [data-unless]")) group.style.display = group.dataset.unless == picked ? "none" : "";
  for (const button of all("#table [data-pick]")) button.classList.toggle("picked", button.dataset.pick == picked);
}

function fitBoard() {
  const frame = byId("board"), picture = frame.querySelector("svg");
  if (!picture) return;
  const {width, height} = picture.viewBox.baseVal, padding = 22;
  const scale = zoom * Math.min((frame.offsetWidth - padding) / width, (frame.offsetHeight - padding) / height, LARGEST_BOARD);
  Object.assign(picture.style, {width: `${width * scale}px`, height: `${height * scale}px`});
}

// The largest scale, from `scale` down to `smallest`, at which a part needs no scrolling.
function fitPanels(part, scale, smallest = SMALLEST_PANELS) {
  const overflows = () => part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1;
  for (part.firstChild.style.zoom = scale; overflows() && scale - 0.04 >= smallest;) part.firstChild.style.zoom = scale -= 0.04;
  return scale;
}

// The one only shrinks and the other only grows, so that the cards keep their places.
let sharedScale = Infinity, handHeight = 0;

function fitAll() {
  const table = byId("table"), isBoardless = table.classList.contains("boardless");
  const scale = isNarrow() ? 0.86 : Math.min(Math.max(Math.min(innerWidth / 1280, table.offsetHeight / 780), 0.9), 1.5);
  table.style.setProperty("--dock", `${Math.max(124 * scale, handHeight)}px`);
  fitPanels(byId("mine"), scale);
  handHeight = byId("mine").offsetHeight;
  const largest = Math.min(isBoardless ? scale * 1.2 : 1.5, byId("shared").clientWidth / FOUR_CARDS);
  sharedScale = fitPanels(byId("shared"), Math.min(sharedScale, largest), 0.72);
  fitBoard();
}

function zoomBy(factor) {
  const frame = byId("board"), middle = (scrolled, seen, whole) => (scrolled + seen / 2) / whole;
  const x = middle(frame.scrollLeft, frame.clientWidth, frame.scrollWidth), y = middle(frame.scrollTop, frame.clientHeight, frame.scrollHeight);
  zoom = Math.min(Math.max(zoom * factor, 1), 20);
  fitBoard();
  frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
}

addEventListener("resize", () => {
  [sharedScale, handHeight] = [Infinity, 0];
  fitAll();
});
byId("board").addEventListener("wheel", (event) => {
  if (!event.ctrlKey) return; // a pinch on a touchpad comes with this key
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.1 : 1 / 1.1);
}, {passive: false});
for (const button of all("[data-zoom]")) button.onclick = () => zoomBy(Number(button.dataset.zoom));
for (const button of all("[data-opens]")) button.addEventListener("click", () => byId(button.dataset.opens).showModal());

// What a move costs and brings stands in place of the prompt while it is pointed at.
for (const type of ["pointerover", "focusin"]) {
  byId("table").addEventListener(type, ({target}) => {
    const label = target.closest("g[role=button]")?.getAttribute("aria-label");
    byId("prompt").textContent = label ?? byId("prompt").dataset.usual ?? "";
    byId("prompt").classList.toggle("pointing", Boolean(label));
  });
}

// The latest step comes first, and each round stands above its steps.
function showHistory(steps, lineOf = (step) => made("span", {textContent: step.text})) {
  const lines = [];
  steps.forEach((step, index) => {
    const line = made("li", {innerHTML: step.picture, className: step.is_fresh ? "fresh" : ""});
    line.prepend(lineOf(step, index));
    line.firstChild.style.flex = 1;
    lines.push(line);
    if (step.round && step.round != steps[index + 1]?.round) lines.push(made("li", {className: "round", textContent: step.round}));
  });
  byId("history").replaceChildren(...lines.reverse());
}
