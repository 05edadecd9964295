import { $, logLine, make, makeSvg, onKeys, scrollLogTo, showSides } from "shared";

const game = JSON.parse($("game").textContent);
const { frames, sides } = game;
const last = frames.length - 1;
const SPECTATOR = 2;
const DASHES = ["", "6 3", "2 2"];
let step = 0, viewpoint = game.viewpoint, timer = null;

const knows = (frame) => viewpoint === SPECTATOR || viewpoint === frame.mover;
const signed = (value) => (value >= 0 ? "+" : "") + value.toFixed(2);

function sceneOf(frame) {
  const edges = game.scenes[frame.scenes[viewpoint]];
  let markup = "";
  for (let n = 0; n < edges.length; n += 2) markup += game.shapes.slice(edges[n], edges[n + 1]).join("");
  return markup;
}

// Each line has `points` of [step, value].
function drawChart(chart, lines) {
  const values = [0, ...lines.flatMap((line) => line.points.map((point) => point[1]))];
  const low = Math.min(...values), span = Math.max(...values) - low || 1;
  const height = (value) => 94 - (88 * (value - low)) / span;
  const rule = (x1, y1, x2, y2, stroke) => makeSvg("line", { x1, y1, x2, y2, stroke });
  chart.setAttribute("viewBox", `0 0 ${last || 1} 100`);
  chart.setAttribute("preserveAspectRatio", "none");
  chart.replaceChildren(
    rule(0, height(0), last, height(0), "var(--frame)"),
    ...lines.map(({ points, colour, dashes }) => makeSvg("polyline", {
      points: points.map(([x, y]) => `${x},${height(y)}`).join(" "),
      stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes,
    })),
    rule(step, 0, step, 100, "var(--bright)"),
  );
}

function drawLegend(legend, lines, format) {
  legend.replaceChildren(legend.firstElementChild, ...lines.map(({ name, colour, dashes, points }) => {
    const now = points.findLast(([x]) => x <= step);
    const sample = makeSvg("svg", { width: 15, height: 8 }, makeSvg("line", {
      x2: 15, y1: 4, y2: 4, stroke: colour, "stroke-width": 2, "stroke-dasharray": dashes,
    }));
    const item = make("span", {}, sample, ` ${name} ${now ? format(now[1]) : ""}`);
    item.style.color = colour;
    return item;
  }));
}

const scores = game.measures.map((measure, n) => ({
  ...measure, dashes: DASHES[n], points: frames.map((frame, x) => [x, frame.score[n]]),
}));
const estimates = sides.map(({ name, colour }, side) => ({
  name, colour, side, dashes: DASHES[side],
  points: frames.flatMap(({ mover, decisions }, x) => {
    const values = decisions.filter((d) => mover === side && "value" in d).map((d) => d.value);
    return values.length ? [[x, values.reduce((a, b) => a + b) / values.length]] : [];
  }),
})).filter((line) => line.points.length);

function describe({ played, choices, value, likeliest = [] }) {
  const note = ` (of ${choices} choices${value === undefined ? "" : `, value ${signed(value)}`})`;
  return [
    make("p", {}, make("b", {}, played), make("span", { className: "dim" }, note)),
    ...likeliest.map(([name, chance]) => {
      const share = `${Math.round(100 * chance)}%`;
      const bar = make("div", { className: "chance" }, make("span", {}, name), make("span", {}, share));
      bar.style.setProperty("--share", share);
      return bar;
    }),
  ];
}

function showDecisions(frame) {
  const note = (text) => [make("p", { className: "dim" }, text)];
  $("decisions").replaceChildren(...(
    step === last ? note("The game is over.")
      : knows(frame) ? frame.decisions.flatMap(describe)
        : note(`The other side (${sides[frame.mover].name}) decides.`)
  ));
}

const lines = frames.flatMap((frame, n) => frame.news.map((text) => {
  const item = logLine(text);
  item.onclick = () => jump(n);
  return { item, step: n };
}));

function show() {
  const frame = frames[step];
  $("scene").innerHTML = sceneOf(frame);
  $("scrub").value = step;
  $("place").value = `${step} / ${last}`;
  $("play").textContent = timer ? "Pause" : "Play";
  views.forEach((button, n) => { button.ariaPressed = n === viewpoint; });
  drawChart($("score"), scores);
  drawLegend($("legend"), scores, String);
  const known = estimates.filter(({ side }) => knows({ mover: side }));
  $("values").hidden = !known.length;
  drawChart($("value"), known);
  drawLegend($("estimates"), known, signed);
  showDecisions(frame);
  for (const line of lines) {
    line.item.classList.toggle("now", line.step === step);
    line.item.classList.toggle("later", line.step > step);
  }
  scrollLogTo(lines.findLast((line) => line.step <= step)?.item);
}

function jump(to) {
  clearTimeout(timer);
  timer = null;
  step = Math.min(Math.max(to, 0), last);
  show();
}

function playOn() {
  const wait = Math.min(350 + 110 * frames[step].news.length, 2200) / $("speed").value;
  timer = step === last ? null : setTimeout(() => { step += 1; playOn(); }, wait);
  show();
}

function toggle() {
  if (timer) return jump(step);
  if (step === last) step = 0;
  playOn();
}

function look(from) {
  viewpoint = from;
  show();
}

const views = [...sides.map((side) => side.name), "spectator"].map(
  (name, n) => make("button", { onclick: () => look(n) }, name),
);
$("views").append(...views);
$("log").append(...lines.map((line) => line.item));
$("decisions").classList.toggle("weighed", estimates.length > 0);
$("scrub").max = last;
$("scrub").oninput = (event) => jump(Number(event.target.value));
$("back").onclick = () => jump(step - 1);
$("next").onclick = () => jump(step + 1);
$("play").onclick = toggle;
for (const chart of [$("score"), $("value")]) {
  chart.onclick = ({ clientX }) => {
    const { left, width } = chart.getBoundingClientRect();
    jump(Math.round((last * (clientX - left)) / width));
  };
}
onKeys({
  " ": toggle,
  ArrowLeft: (event) => jump(step - (event.shiftKey ? 10 : 1)),
  ArrowRight: (event) => jump(step + (event.shiftKey ? 10 : 1)),
  Home: () => jump(0),
  End: () => jump(last),
  v: () => look((viewpoint + 1) % views.length),
});
showSides(sides);
show();
