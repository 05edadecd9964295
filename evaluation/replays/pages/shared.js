// What the replay and play pages share. Text from a game goes in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function makeSvg(tag, attributes = {}, ...children) {
  const node = document.createElementNS($("board").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function showSides(sides) {
  $("sides").replaceChildren(...sides.map(({ name, agent, colour }) => {
    const item = make("li", {}, make("b", {}, name), " ", agent);
    item.style.setProperty("--side", colour);
    return item;
  }));
}

// A line's indent says what it is part of.
export function logLine(text) {
  const depth = (text.length - text.trimStart().length) / 2;
  const item = make("li", { className: depth ? "" : "heading" }, text.trim());
  item.style.setProperty("--depth", depth);
  return item;
}

export function scrollLogTo(item) {
  const log = $("log");
  log.scrollTop = item ? item.offsetTop + item.offsetHeight - log.clientHeight + 6 : 0;
}

// Keys are left alone with a modifier, and where a control has its own use for them.
// A list does not get the letters, since it would jump to an entry that starts with one.
export function onKeys(handlers) {
  document.addEventListener("keydown", (event) => {
    const handler = handlers[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!handler || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("select") && !/^[a-z]$/i.test(event.key)) return;
    if (document.querySelector("dialog[open]")) return;
    event.preventDefault();
    handler(event);
  });
}
