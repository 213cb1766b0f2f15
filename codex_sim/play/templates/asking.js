// Talks to the server, and turns clicks and keys on the pictures into calls of `take`.
const isBusy = () => document.body.classList.contains("busy");
let isByKeys = false;

async function ask(path, body) {
  document.body.classList.add("busy");
  const slow = setTimeout(() => byId("prompt").textContent = "Working… The first time, the bots take up to a minute to compile.", 2500);
  try {
    const json = {headers: {"Content-Type": "application/json"}, body: JSON.stringify(body)};
    const response = await fetch(path, body && {method: "POST", ...(body instanceof File ? {body} : json)});
    const answer = await response.json();
    byId("error").textContent = answer.error ?? "";
    return {...answer, status: response.status, ok: response.ok};
  } catch {
    byId("error").textContent = "codex-sim does not answer. Start it again with the same command, and go on here. Nothing is lost.";
    return {ok: false};
  } finally {
    clearTimeout(slow);
    setPrompt(byId("prompt").dataset.usual ?? "");
    document.body.classList.remove("busy");
  }
}

function focusFirst(...selectors) {
  if (isByKeys) selectors.flatMap((selector) => all(selector)).find(isShown)?.focus();
}

function press(event) {
  const target = event.target.closest("[data-action], [data-pick]");
  if (!target) return;
  event.preventDefault();
  if ("action" in target.dataset) return take(target.dataset.action);
  eraseMoves();
  pick(target.dataset.pick);
  focusFirst("#table [data-for] [data-action]", "#table .picked");
}

// The second half of a double click would land on whatever the first half brought there.
document.addEventListener("click", (event) => {
  if (event.detail < 2 || event.target.closest("#zoom, input, select")) return;
  event.preventDefault();
  event.stopPropagation();
}, {capture: true});
document.addEventListener("click", press);
document.addEventListener("pointerdown", () => isByKeys = false);
document.addEventListener("keydown", (event) => {
  isByKeys = true;
  if (!["Enter", " "].includes(event.key)) return;
  if (event.repeat && !event.target.matches("input")) event.preventDefault(); // a held key is one move too
  else if (event.target.matches("g")) press(event);
});
byId("error").onclick = () => byId("error").textContent = "";
