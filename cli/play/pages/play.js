import { $, logLine, make, makeSvg, onKeys, scrollLogTo, showSides } from "./shared.js";

let game, hinted = null, hurry = null;
const controls = new Map();  // each action's shapes on the board, and then its button

const busy = () => document.body.ariaBusy === "true";

function complain(message) {
  $("problem").textContent = message ?? "";
  $("problem").hidden = !message;
}

async function call(route, choice) {
  const options = choice === undefined ? {} : {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ revision: game.revision, choice }),
  };
  const response = await fetch(`api/${route}`, options).catch(() => {
    throw new Error("The server has stopped. Start hullbreach play again, and reload.");
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// A move replaces the controls. The keyboard then goes on from the same action, or else the first.
// After a click, focus goes to the prompt, since a choice that has the focus shows its preview.
function restoreFocus(action, byKeyboard) {
  const focused = document.activeElement;
  const isKept = focused !== document.body && !focused.disabled && focused.checkVisibility();
  if (isKept) return;
  const nodes = controls.get(action) ?? controls.values().next().value;
  const next = byKeyboard && nodes ? nodes.at(-1) : $("prompt");
  next.focus({ preventScroll: !byKeyboard });
}

// One request at a time. After a refusal the page shows the game as the server has it.
async function run(status, job) {
  if (busy()) return hurry?.();
  const action = Number(document.activeElement.dataset.action);
  const byKeyboard = document.activeElement.matches("[data-action]:focus-visible");
  document.body.ariaBusy = true;
  $("status").textContent = status;
  complain(null);
  try {
    await job();
  } catch (error) {
    complain(error.message);
    await call("game").then(show, () => {});
  }
  $("status").textContent = "";
  document.body.ariaBusy = false;
  restoreFocus(action, byKeyboard);
}

function showLog(lines, from) {
  const items = lines.map(logLine);
  items.slice(from).forEach((item) => item.classList.add("now"));
  $("log").replaceChildren(...items);
  scrollLogTo(items.at(-1));
}

function point(choice, note = "") {
  $("preview").innerHTML = choice?.preview ?? "";
  $("notes").innerHTML = choice?.notes ?? "";
  $("board").classList.toggle("pointing", Boolean(choice?.preview));
  $("board").classList.toggle("noting", Boolean(choice?.notes));
  $("detail").replaceChildren(
    ...(choice ? [make("b", {}, `${note}${choice.name}.`), " ", choice.detail] : [game.offer?.advice ?? ""]),
  );
  for (const [action, nodes] of controls) {
    for (const node of nodes) {
      node.classList.toggle("pointed", action === choice?.action);
      node.classList.toggle("hinted", action === hinted?.choice.action);
    }
  }
}

// A hint keeps its preview, but nothing that would hide the other choices.
function rest() {
  point(hinted?.choice, hinted ? `${hinted.adviser} would play ` : "");
  $("notes").replaceChildren();
  $("board").classList.remove("pointing", "noting");
}

function control(node, choice) {
  node.dataset.action = choice.action;
  node.setAttribute("aria-label", choice.name);
  node.onpointerenter = node.onfocus = () => point(choice);
  node.onpointerleave = node.onblur = () => { if (controls.size) rest(); };
  // The second click of a double one would land on whatever is offered next.
  node.onclick = (event) => { if (event.detail < 2) move(choice.action); };
  controls.set(choice.action, [...(controls.get(choice.action) ?? []), node]);
  return node;
}

// The keyboard reaches a choice once: by its button, or failing that by its label or its mark.
function markOf(choice, part) {
  const isReached = !choice.button && part === (choice.label ? "label" : "mark");
  const mark = makeSvg("g", isReached ? { role: "button", tabindex: 0 } : { "aria-hidden": true });
  mark.innerHTML = choice[part];
  mark.addEventListener("keydown", ({ key, repeat }) => {
    if (!repeat && (key === "Enter" || key === " ")) move(choice.action);
  });
  return control(mark, choice);
}

function buttonOf(choice) {
  const button = make("button", {}, choice.button);
  if (choice.colour) button.style.color = choice.colour;
  return control(button, choice);
}

function showOffer(offer) {
  const choices = offer?.choices ?? [];
  const rows = Map.groupBy(choices.filter((choice) => choice.button), (choice) => choice.group);
  hinted = null;
  controls.clear();
  $("backdrop").innerHTML = offer?.backdrop ?? "";
  for (const part of ["mark", "leader", "label"]) {
    const drawn = choices.filter((choice) => choice[part]);
    $(`${part}s`).replaceChildren(...drawn.map((choice) => markOf(choice, part)));
  }
  $("buttons").replaceChildren(...[...rows].flatMap(([group, row]) => [
    make("span", {}, group), make("div", { className: "row" }, ...row.map(buttonOf)),
  ]));
  rest();
}

function showBoard({ board, recap, text_mask: mask }) {
  $("text-mask").innerHTML = mask;
  $("scene").innerHTML = board;
  $("recap").innerHTML = recap;
}

// The address holds the chosen adviser, so that it outlasts a reload and a change of sides.
function showAdvisers(advisers) {
  const chosen = new URLSearchParams(location.hash.slice(1)).get("adviser");
  $("adviser").replaceChildren(...advisers.map((name) => new Option(name, name)));
  $("adviser").selectedIndex = Math.max(advisers.indexOf(chosen), 0);
}

function keepAdviser() {
  history.replaceState(null, "", `#${new URLSearchParams({ adviser: $("adviser").value })}`);
}

function show(next, seen = next.log.length) {
  game = next;
  document.title = $("title").textContent = game.title;
  $("board").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  showBoard(game);
  $("prompt").textContent = game.result ?? game.offer.prompt;
  showOffer(game.offer);
  if (game.result) $("detail").textContent = game.log.at(-1);
  $("ending").hidden = !game.result;
  $("abandon").hidden = $("hint").disabled = Boolean(game.result);
  $("undo").disabled = !game.may_undo;
  showAdvisers(game.advisers);
  $("reminder").replaceChildren(...Object.entries(game.reminder).flatMap(
    ([topic, text]) => [make("dt", {}, topic), make("dd", {}, text)],
  ));
  $("seats").replaceChildren(...game.playable.map((side, number) => make(
    "button", { onclick: () => newGame(number) }, `Play as ${side}`,
  )));
  showSides(game.sides);
  showLog(game.log, seen);
}

// The steps before the last, one by one, until a click or a key cuts them short.
async function animate({ frames, log }) {
  let seen = game.log.length, hurried = matchMedia("(prefers-reduced-motion)").matches;
  for (const frame of frames.slice(0, -1)) {
    if (hurried) break;
    const { lines } = frame;
    $("status").textContent = "";
    showOffer(null);
    $("prompt").textContent = "The other side is playing";
    $("detail").textContent = "Click anywhere to skip ahead.";
    showBoard(frame);
    showLog(log.slice(0, lines), seen);
    await new Promise((resolve) => {
      hurry = () => { hurried = true; resolve(); };
      setTimeout(resolve, Math.min(300 + 90 * (lines - seen), 1400));
    });
    seen = lines;
  }
  hurry = null;
}

const move = (action) => run("The other side is thinking", async () => {
  const next = await call("move", action);
  await animate(next);
  show(next, game.log.length);
});

const undo = () => run("Taking it back", async () => { if (game.may_undo) show(await call("undo", 0)); });

const newGame = (side) => run("Setting up", async () => show(await call("new", side)));

const hint = () => run(`${$("adviser").value} is thinking`, async () => {
  if (game.result) return;
  const adviser = $("adviser").value;
  const { action } = await call("hint", $("adviser").selectedIndex);
  hinted = { choice: game.offer.choices.find((c) => c.action === action), adviser };
  rest();
  controls.get(action).at(-1).scrollIntoView({ block: "nearest" });
});

const showRules = () => $("rules").showModal();
$("undo").onclick = undo;
$("hint").onclick = hint;
$("adviser").onchange = keepAdviser;
// Enter would otherwise go on to play a move for each time that it repeats.
$("buttons").onkeydown = (event) => { if (event.repeat && event.key === "Enter") event.preventDefault(); };
$("show-rules").onclick = showRules;
$("show-new").onclick = $("again").onclick = () => $("new").showModal();
document.addEventListener("click", () => hurry?.());
document.addEventListener("keydown", () => hurry?.());
onKeys({ u: undo, h: hint, r: showRules });

document.body.ariaBusy = false;
run("Loading", async () => {
  show(await call("game"));
  if (game.revision === 0) showRules();
});
