let stamp, mustTrain;

function show(game) {
  const hadFocus = document.activeElement.matches(":focus-visible") && document.activeElement.closest("#panels, #actions");
  stamp = game.stamp;
  mustTrain = game.must_train;
  byId("status").textContent = game.status;
  byId("scores").textContent = game.scores.join(" · ");
  lines("told", game.told);
  showPanels(game.panels);
  const verb = ([, text]) => text.split(" ")[0];
  const alike = (action) => game.actions.filter((other) => verb(other) == verb(action)).length;
  const rareFirst = [...game.actions].sort((one, other) => alike(one) - alike(other));
  byId("actions").replaceChildren(...rareFirst.map(([code, textContent]) => {
    const button = made("button", {textContent});
    button.dataset.action = code;
    return button;
  }));
  const isClickable = byId("panels").querySelector("[data-action]");
  byId("listed").hidden = game.is_over;
  byId("listed").open ||= !isClickable;
  byId("panels")[isClickable ? "after" : "before"](byId("listed"));
  byId("hint").hidden = game.is_over;
  byId("review").hidden = !game.is_over;
  byId("undo").disabled = !game.can_undo;
  if (hadFocus) ([...byId(hadFocus.id).querySelectorAll("[role=button], button")].find(isShown) ?? byId("review")).focus();
}

const take = (action) => ask("/move", {stamp, action}, show);
byId("undo").onclick = () => ask("/undo", {stamp}, show);

function tellOfTraining() {
  if (mustTrain) byId("advice").textContent = "The bot master may first have to learn this game. That takes a minute or two, once.";
}

byId("new").onclick = () => {
  if (byId("rival").value == "master") tellOfTraining();
  ask("/new", {stamp, rival: byId("rival").value, seat: byId("seat").value}, show);
};

byId("hint").onclick = () => {
  tellOfTraining();
  ask("/hint", {stamp}, showHint);
};

function showHint(hint) {
  showAdvice(hint);
  for (const element of document.querySelectorAll(`[data-action="${hint.action}"]`)) {
    element.classList.add("hinted");
    const group = element.closest("[data-for]");
    if (group) pick(group.dataset.for);
  }
}

function review() {
  ask("/review", {}, ({is_ready, done}) => {
    byId("review").textContent = is_ready ? "Review the game" : `Reviewing: ${Math.round(100 * done)}%`;
    if (is_ready) location.assign("/review");
    else setTimeout(review, 500);
  });
}
byId("review").onclick = () => {
  tellOfTraining();
  review();
};
ask("/game", undefined, show);
