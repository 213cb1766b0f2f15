let game;

function show(shown) {
  const hasJustEnded = shown.result && !(game?.result && game.name == shown.name);
  game = shown;
  sessionStorage.game = game.name;
  showTable(game, ...undrawnActions());
  showHistory(game.told);
  byId("advice").replaceChildren();
  byId("latest").textContent = game.told.filter((step) => step.is_fresh).map((step) => step.text).join(" ");
  byId("hint").hidden = Boolean(game.result);
  byId("scoring").hidden = !game.result;
  byId("undo").disabled = !game.can_undo;
  if (game.result) {
    byId("result-title").textContent = game.prompt;
    byId("ending").textContent = game.result.ending;
    byId("sources").innerHTML = game.result.sources;
    byId("review").href = `/review/${game.name}`;
    if (hasJustEnded) byId("result").showModal();
    return;
  }
  if (isNarrow() && !byId("table").classList.contains("boardless")) byId("side").scrollTop = 0;
  focusFirst("#mine [data-pick]", "#table [data-action]");
}

// A game with few pictures, or none, gets a plain button for each other action.
function undrawnActions() {
  const undrawn = game.actions.filter(([code]) => !game.panels.some(({picture}) => picture.includes(`data-action="${code}"`)));
  const buttons = undrawn.map(([code, textContent]) => {
    const button = made("button", {textContent});
    button.dataset.action = code;
    return button;
  });
  return buttons.length ? [made("div", {id: "actions"}, ...buttons)] : [];
}

async function change(path, body) {
  if (isBusy()) return;
  let answer = await ask(path, {stamp: game?.stamp, ...body});
  if (answer.status == 409) {
    const {error} = answer;
    answer = await ask("/game");
    byId("error").textContent ||= error;
  }
  if (answer.ok) show(answer);
}

const take = (action) => change("/move", {action});

function tellOfWork(text) {
  const training = game.must_train ? " The bot master may first have to learn this game. That takes a minute or two, once." : "";
  byId("advice").replaceChildren(made("p", {textContent: text + training}));
  bringAdviceIntoView();
}

function deal(choices) {
  for (const dialog of all("dialog[open]")) dialog.close();
  tellOfWork("Dealing…");
  zoom = 1;
  change("/new", choices);
}

async function listGames() {
  const {ok, games} = await ask("/games");
  if (!ok) return;
  byId("saved").replaceChildren(...games.map(({name, title, text, can_open, is_over}) => {
    const line = made("li", {}, made("span", {}, made("b", {textContent: title}), made("small", {textContent: text})));
    const open = () => (byId("games").close(), change("/open", {name}));
    if (can_open) line.append(made("button", {textContent: is_over ? "Open" : "Resume", onclick: open}));
    if (is_over) line.append(made("a", {className: "button", textContent: "Review", href: `/review/${name}`}));
    return line;
  }));
  byId("games").showModal();
}

function offerSeats() {
  for (const option of byId("seat").options) option.disabled = Number(option.value) >= Number(byId("count").value);
  if (byId("seat").selectedOptions[0].disabled) byId("seat").value = 0;
}

byId("undo").onclick = () => change("/undo");
byId("list").onclick = listGames;
byId("count").onchange = offerSeats;
byId("again").onclick = () => deal({like_this: true});
byId("new").onclick = () => deal({rival: byId("rivals-bot").value, players: byId("count").value, seat: byId("seat").value});
byId("hint").onclick = async () => {
  if (isBusy()) return;
  tellOfWork("Playing the best moves out…");
  const hint = await ask("/hint", {stamp: game.stamp});
  if (!hint.ok) return byId("advice").replaceChildren();
  showAdvice(hint, game.panels, {play: take});
  bringAdviceIntoView();
  focusFirst("#advice .move");
};

// After a restart, this tab goes on with the game that it showed.
async function start() {
  offerSeats();
  let answer = sessionStorage.game ? await ask("/open", {name: sessionStorage.game}) : {};
  if (!answer.ok) answer = await ask("/game");
  if (answer.ok) show(answer);
}
start();
