import { $, logLine, make, makeSvg, onKeys, scrollLogTo, showSides } from "./shared.js";

let game, hinted = null, hurry = null;
const controls = new Map();  // each action's mark and button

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

// One request at a time. After a refusal the page shows the game as the server has it.
async function run(job) {
  if (busy()) return hurry?.();
  document.body.ariaBusy = true;
  complain(null);
  try {
    await job();
  } catch (error) {
    complain(error.message);
    await call("game").then(show, () => {});
  }
  document.body.ariaBusy = false;
}

function showLog(lines, from) {
  const items = lines.map(logLine);
  items.slice(from).forEach((item) => item.classList.add("now"));
  $("log").replaceChildren(...items);
  scrollLogTo(items.at(-1));
}

function point(choice, note = "") {
  $("preview").innerHTML = choice?.preview ?? "";
  $("marks").classList.toggle("pointing", Boolean(choice?.preview));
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

function rest() {
  point(hinted?.choice, hinted ? `${hinted.adviser} would play ` : "");
  $("marks").classList.remove("pointing");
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

function markOf(choice) {
  const mark = makeSvg("g", { role: "button", tabindex: choice.button ? -1 : 0 });
  mark.innerHTML = choice.mark;
  mark.addEventListener("keydown", ({ key }) => {
    if (key === "Enter" || key === " ") move(choice.action);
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
  $("marks").replaceChildren(...choices.filter((choice) => choice.mark).map(markOf));
  $("buttons").replaceChildren(...[...rows].flatMap(([group, row]) => [
    make("span", {}, group), make("div", { className: "row" }, ...row.map(buttonOf)),
  ]));
  rest();
}

function show(next, seen = next.log.length) {
  game = next;
  document.title = $("title").textContent = game.title;
  $("board").setAttribute("viewBox", `0 0 ${game.size.join(" ")}`);
  $("scene").innerHTML = game.board;
  $("prompt").textContent = game.result ?? game.offer.prompt;
  showOffer(game.offer);
  if (game.result) $("detail").textContent = game.log.at(-1);
  $("ending").hidden = !game.result;
  $("abandon").hidden = $("hint").disabled = Boolean(game.result);
  $("undo").disabled = !game.may_undo;
  const adviser = $("adviser").value;
  $("adviser").replaceChildren(...game.advisers.map((name) => new Option(name, name, false, name === adviser)));
  $("reminder").replaceChildren(...Object.entries(game.reminder).flatMap(
    ([topic, text]) => [make("dt", {}, topic), make("dd", {}, text)],
  ));
  $("seats").replaceChildren(...game.playable.map((side, number) => make(
    "button", { onclick: () => run(async () => show(await call("new", number))) }, `Play as ${side}`,
  )));
  showSides(game.sides);
  showLog(game.log, seen);
}

// The steps before the last, one by one, until a click or a key cuts them short.
async function animate({ frames, log }) {
  let seen = game.log.length, hurried = matchMedia("(prefers-reduced-motion)").matches;
  for (const { board, lines } of frames.slice(0, -1)) {
    if (hurried) break;
    showOffer(null);
    $("prompt").textContent = "The other side is playing";
    $("detail").textContent = "Click anywhere to skip ahead.";
    $("scene").innerHTML = board;
    showLog(log.slice(0, lines), seen);
    await new Promise((resolve) => {
      hurry = () => { hurried = true; resolve(); };
      setTimeout(resolve, Math.min(300 + 90 * (lines - seen), 1400));
    });
    seen = lines;
  }
  hurry = null;
}

const move = (action) => run(async () => {
  const waiting = setTimeout(() => { $("prompt").textContent = "The other side is thinking"; }, 500);
  const next = await call("move", action).finally(() => clearTimeout(waiting));
  await animate(next);
  show(next, game.log.length);
});

const undo = () => run(async () => { if (game.may_undo) show(await call("undo", 0)); });

const hint = () => run(async () => {
  if (game.result) return;
  const { action } = await call("hint", $("adviser").selectedIndex);
  hinted = { choice: game.offer.choices.find((c) => c.action === action), adviser: $("adviser").value };
  rest();
  controls.get(action).at(-1).scrollIntoView({ block: "nearest" });
});

const showRules = () => $("rules").showModal();
$("undo").onclick = undo;
$("hint").onclick = hint;
$("show-rules").onclick = showRules;
$("show-new").onclick = $("again").onclick = () => $("new").showModal();
document.addEventListener("click", () => hurry?.());
document.addEventListener("keydown", () => hurry?.());
onKeys({ u: undo, h: hint, r: showRules });

document.body.ariaBusy = false;
run(async () => {
  show(await call("game"));
  if (game.revision === 0) showRules();
});
