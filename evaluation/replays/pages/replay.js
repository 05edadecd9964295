import { $, logLine, make, makeSvg, onKeys, scrollLogTo, showSides } from "shared";

const game = JSON.parse($("game").textContent);
const { frames, sides } = game;
const last = frames.length - 1;
const SPECTATOR = 2;
const DASHES = ["", "6 3", "2 2"];
let step = 0;
let viewpoint = game.viewpoint;
let timer = null;

const spectating = () => viewpoint === SPECTATOR;
const knows = (side) => spectating() || viewpoint === side;
const signed = (value) => (value >= 0 ? "+" : "") + value.toFixed(2);

// Each view has its own timeline. A side's has only the steps at which it decided or saw something
// happen, since the number of the others would tell of its opponent's hidden choices.
const timelines = [0, 1, SPECTATOR].map((viewer) => [...frames.keys()].filter((n) => (
  viewer === SPECTATOR || n === 0 || n === last || frames[n].mover === viewer
  || frames[n].news.length > 0 || frames[n].scenes[viewer] !== frames[n - 1].scenes[viewer]
)));

// A place counts along the present view's timeline.
const timeline = () => timelines[viewpoint];
const place = () => timeline().findLastIndex((n) => n <= step);
// The steps that the charts and the events may show. A side knows nothing of those to come.
const shownSteps = () => (spectating() ? timeline() : timeline().slice(0, place() + 1));

function sceneOf(frame) {
  const edges = game.scenes[frame.scenes[viewpoint]];
  let markup = "";
  for (let n = 0; n < edges.length; n += 2) markup += game.shapes.slice(edges[n], edges[n + 1]).join("");
  return markup;
}

// A chart's line has `points` of [place, value].
function scoreLines() {
  return game.measures.map((measure, m) => ({
    ...measure, dashes: DASHES[m], points: shownSteps().map((n, x) => [x, frames[n].score[m]]),
  }));
}

const valuesOf = ({ mover, decisions }, side) => (
  mover === side ? decisions.filter((d) => "value" in d).map((d) => d.value) : []
);
const hasEstimates = sides.map((_, side) => frames.some((frame) => valuesOf(frame, side).length));

function estimateLines() {
  return sides.flatMap(({ name, colour }, side) => {
    if (!(knows(side) && hasEstimates[side])) return [];
    const points = shownSteps().flatMap((n, x) => {
      const values = valuesOf(frames[n], side);
      return values.length ? [[x, values.reduce((a, b) => a + b) / values.length]] : [];
    });
    return [{ name, colour, dashes: DASHES[side], points }];
  });
}

function drawChart(chart, lines) {
  const values = [0, ...lines.flatMap((line) => line.points.map((point) => point[1]))];
  const low = Math.min(...values);
  const span = Math.max(...values) - low || 1;
  const width = shownSteps().length - 1 || 1;
  const height = (value) => 94 - (88 * (value - low)) / span;
  const rule = (x1, y1, x2, y2, stroke) => makeSvg("line", { x1, y1, x2, y2, stroke });
  chart.setAttribute("viewBox", `0 0 ${width} 100`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.replaceChildren(
    rule(0, height(0), width, height(0), "var(--frame)"),
    ...lines.map(({ points, colour, dashes }) => makeSvg("polyline", {
      points: points.map(([x, y]) => `${x},${height(y)}`).join(" "),
      stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes,
    })),
    rule(place(), 0, place(), 100, "var(--bright)"),
  );
}

function drawLegend(legend, lines, format) {
  const present = place();
  legend.replaceChildren(legend.firstElementChild, ...lines.map(({ name, colour, dashes, points }) => {
    const now = points.findLast(([x]) => x <= present);
    const sample = makeSvg("svg", { width: 15, height: 8 }, makeSvg("line", {
      x2: 15, y1: 4, y2: 4, stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes,
    }));
    const item = make("span", {}, sample, ` ${name} ${now ? format(now[1]) : ""}`);
    item.style.color = colour;
    return item;
  }));
}

function showChart(section, chart, legend, lines, format) {
  section.hidden = !lines.length;
  drawChart(chart, lines);
  drawLegend(legend, lines, format);
}

function describe({ played, choices, value, likeliest = [] }) {
  const note = ` (of ${choices} choices${value === undefined ? "" : `, value ${signed(value)}`})`;
  const piece = played.match(/^[^:]+: /)?.[0] ?? "";  // the heading names it, and room is short
  const shorten = (name) => (name.startsWith(piece) ? name.slice(piece.length) : name);
  return make(
    "div",
    {},
    make("p", {}, make("b", {}, played), make("span", { className: "dim" }, note)),
    ...likeliest.map(([name, chance]) => {
      const share = `${Math.round(100 * chance)}%`;
      const bar = make("div", { className: "chance" }, make("span", {}, shorten(name)), make("span", {}, share));
      bar.style.setProperty("--share", share);
      return bar;
    }),
  );
}

function decisionsAt(frame) {
  const note = (text) => [make("p", { className: "dim" }, text)];
  if (step === last) return note(`The game is over: ${game.winner ? `${game.winner} won` : "a draw"}.`);
  if (knows(frame.mover)) return frame.decisions.map(describe);
  return note(`The other side (${sides[frame.mover].name}) decides.`);
}

// The box keeps the greatest height that it has had in this view, so the events do not jump about.
function showDecisions() {
  const box = $("decisions");
  box.replaceChildren(...decisionsAt(frames[step]));
  box.style.minHeight = `${box.offsetHeight}px`;
}

const events = frames.flatMap((frame, n) => frame.news.map((text) => {
  const item = logLine(text);
  item.onclick = () => goTo(timeline().indexOf(n));
  return { item, step: n };
}));

function showEvents() {
  const shown = events.filter((event) => spectating() || event.step <= step);
  if (shown.length !== $("log").childElementCount) $("log").replaceChildren(...shown.map((e) => e.item));
  for (const event of shown) {
    event.item.classList.toggle("now", event.step === timeline()[place()]);
    event.item.classList.toggle("later", event.step > step);
  }
  scrollLogTo(shown.findLast((event) => event.step <= step)?.item);
}

// The length of the game and its seed, which gives the dice, are the spectator's alone.
const seed = $("seed").textContent;

function showTransport() {
  $("scrub").disabled = !spectating();
  $("scrub").max = shownSteps().length - 1;
  $("scrub").value = place();
  $("place").value = spectating() ? `${step} / ${last}` : `step ${place()}`;
  $("seed").textContent = spectating() ? seed : "";
  $("play").textContent = timer ? "Pause" : "Play";
  views.forEach((button, n) => { button.ariaPressed = n === viewpoint; });
}

function show() {
  const estimates = estimateLines();
  $("scene").innerHTML = sceneOf(frames[step]);
  showTransport();
  showChart($("scores"), $("score"), $("legend"), scoreLines(), String);
  showChart($("values"), $("value"), $("estimates"), estimates, signed);
  showDecisions();
  showEvents();
}

function moveTo(wanted) {
  step = timeline()[Math.min(Math.max(wanted, 0), timeline().length - 1)];
}

function goTo(wanted) {
  clearTimeout(timer);
  timer = null;
  moveTo(wanted);
  show();
}

function playOn() {
  const wait = Math.min(350 + 110 * frames[step].news.length, 2200) / $("speed").value;
  timer = step === last ? null : setTimeout(() => { moveTo(place() + 1); playOn(); }, wait);
  show();
}

function toggle() {
  if (timer) return goTo(place());
  if (step === last) step = 0;
  playOn();
}

function look(from) {
  viewpoint = from;
  $("decisions").style.minHeight = "";
  show();
}

const views = [...sides.map((side) => side.name), "spectator"].map(
  (name, n) => make("button", { onclick: () => look(n) }, name),
);
$("views").append(...views);
$("scrub").oninput = (event) => goTo(Number(event.target.value));
$("back").onclick = () => goTo(place() - 1);
$("next").onclick = () => goTo(place() + 1);
$("play").onclick = toggle;
for (const chart of [$("score"), $("value")]) {
  chart.onclick = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    goTo(Math.round(((shownSteps().length - 1) * (clientX - left)) / width));
  };
}
onKeys({
  " ": toggle,
  ArrowLeft: (event) => goTo(place() - (event.shiftKey ? 10 : 1)),
  ArrowRight: (event) => goTo(place() + (event.shiftKey ? 10 : 1)),
  Home: () => goTo(0),
  End: () => goTo(last),
  v: () => look((viewpoint + 1) % views.length),
});
showSides(sides);
show();
