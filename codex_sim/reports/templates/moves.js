// Draws advised moves: each in a small picture of its own, and all of them on the table.
const SVG = "http://www.w3.org/2000/svg";
const buttonFor = (action, within) => all(`[data-action="${action}"]`, within).find((button) => !button.closest("#advice"));

function shape(tag, attributes, ...children) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

// Shows the move's card in its place, outlined and with its badge. The picture must be on the page.
// Returns its box, in the picture's units.
function draw(button, move) {
  button.closest("[data-for]")?.style.removeProperty("display");
  button.classList.add("advised", "drawn");
  if (!button.getBBox) return;
  const picture = button.ownerSVGElement, toPicture = picture.getScreenCTM().inverse().multiply(button.getScreenCTM());
  const box = (button.querySelector(".preview") ?? button).getBBox(), {x, y} = new DOMPoint(box.x, box.y).matrixTransform(toPicture);
  const width = box.width * toPicture.a, height = box.height * toPicture.d, place = `${Math.round(x)},${Math.round(y)}`;
  // A badge sits on the left edge, where it hides no symbol. More in one place go on to the left.
  const beside = button.querySelector(".preview") ? 11 : 0;
  const badge = {x: x - beside - 20 * all(`.mark[data-place="${place}"]`, picture).length, y: y + height / 2};
  if (width < 70) badge.y = y;
  picture.append(shape("g", {class: move.is_played ? "mark played" : "mark", "data-place": place},
    shape("rect", {x, y, width, height, rx: 4}),
    shape("circle", {cx: badge.x, cy: badge.y, r: 9}),
    shape("text", {x: badge.x, y: badge.y + 4}, move.badge)));
  return {x, y, width, height};
}

function eraseMoves() {
  const onTable = (selector) => all(`#table ${selector}`).filter((each) => !each.closest("#advice"));
  for (const button of onTable(".advised")) button.classList.remove("advised", "drawn");
  for (const mark of onTable(".mark")) mark.remove();
}

// The chosen move comes last, so that it lies on top of others in the same place.
function drawOnTable(moves, chosen) {
  eraseMoves();
  pick("");
  for (const move of [...moves.filter((each) => each != chosen), chosen]) {
    const button = buttonFor(move.action, byId("table"));
    if (!button) continue;
    const group = button.closest("[data-for]"), place = group?.parentNode;
    if (place?.matches("g[transform]")) place.parentNode.append(place);
    draw(button, move);
    if (move == chosen && group) for (const card of all(`[data-pick="${group.dataset.for}"]`)) card.classList.add("picked");
  }
  for (const mark of all("#board .mark")) mark.parentNode.append(mark);
  all("#advice .move").forEach((option, index) => option.ariaPressed = moves[index] == chosen);
}

// A copy of the picture that holds the move. Of a board, only its neighbourhood.
function addPicture(option, move, panels) {
  for (const {picture: markup, kind} of panels) {
    const button = buttonFor(move.action, made("div", {innerHTML: markup})), picture = button?.closest("svg");
    if (!picture) continue;
    for (const group of all("[data-for]", picture)) group.contains(button) ? group.removeAttribute("data-for") : group.remove();
    picture.setAttribute("aria-hidden", "true");
    option.prepend(still(picture));
    const {x, y, width, height} = draw(button, move), margin = height * 0.5;
    if (kind == "board") picture.setAttribute("viewBox", [x - margin, y - margin, width + 2 * margin, height + 2 * margin].join(" "));
    return {label: button.dataset.label, isOnBoard: kind == "board"};
  }
  return {label: move.words, isOnBoard: false};
}

// `choose` draws a move on the table, and `play` takes it if it can be taken.
function showAdvice({text, basis, moves}, panels, {choose = drawOnTable, play} = {}) {
  const list = made("ol");
  byId("advice").className = "";
  byId("advice").replaceChildren(made("p", {textContent: text}), list, made("p", {}, made("small", {textContent: basis})));
  for (const move of moves) {
    const words = made("span", {}, made("b", {textContent: move.title}));
    const option = made("button", {className: move.is_played ? "move played" : "move"}, words);
    option.onclick = () => {
      choose(moves, move);
      buttonFor(move.action, byId("table"))?.scrollIntoView({block: "nearest", inline: "nearest"});
    };
    const line = list.appendChild(made("li", {}, option)), {label, isOnBoard} = addPicture(option, move, panels);
    words.append(made("span", {className: isOnBoard ? "unseen" : "", textContent: label}), made("small", {textContent: move.reason}));
    if (play) line.append(made("button", {textContent: "Play", ariaLabel: `Play move ${move.badge}`, onclick: () => play(move.action)}));
  }
  if (moves.length) choose(moves, moves.find((move) => !move.is_played) ?? moves[0]);
}

function bringAdviceIntoView() {
  byId("notes").scrollTop = 0;
  if (isNarrow()) byId("side").scrollTop = byId("notes").offsetTop;
}
