"use strict";
// What both pages share. A page's scripts are joined into one, in the order that view.go gives.

Prism.manual = true;

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// Strings among the children become text nodes, so source can never become markup.
function element(tagAndClasses, properties, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  Object.assign(made, properties);
  return fill(made, ...children);
}

function fill(parent, ...children) {
  const content = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) content.append(child);
  parent.replaceChildren(content);
  return parent;
}

const count = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
const place = (entity) => `${entity.path}:${entity.start_line}`;
const families = { class: "type", type: "type", variable: "value", attribute: "value", module: "module" };
const family = (entity) => families[entity.kind] ?? "callable";

// Longer source is shown plain, because colouring it would stall the page.
const maxColouredLength = 50_000;

// Returns each line as a list of coloured pieces.
function colouredLines(text, fence) {
  const grammar = Prism.languages[{ tsx: "typescript", jsx: "javascript" }[fence] ?? fence];
  const lines = [[]];
  const add = (token, type) => {
    if (typeof token !== "string") return [token.content].flat().forEach((inner) => add(inner, token.type));
    token.split("\n").forEach((piece, i) => {
      if (i > 0) lines.push([]);
      lines.at(-1).push(type ? element(`span.t-${type}`, {}, piece) : piece);
    });
  };
  for (const token of grammar && text.length <= maxColouredLength ? Prism.tokenize(text, grammar) : [text]) add(token);
  return lines;
}

function codeBlock(source, fence, firstLine) {
  const indentation = (line) => line.match(/^[ \t]*/)[0];
  const margin = indentation(source);
  const lines = source.split("\n").map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
  const block = element("pre", {}, colouredLines(lines.join("\n"), fence).map((pieces, i) => {
    const line = element("span.line", {}, pieces, "\n");
    line.style.setProperty("--hang", `${Math.min(indentation(lines[i]).replaceAll("\t", "    ").length + 2, 20)}ch`);
    if (firstLine) line.dataset.number = firstLine + i;
    return line;
  }));
  block.style.setProperty("--gutter", `${firstLine ? `${firstLine + lines.length}`.length + 2 : 0}ch`);
  return block;
}

const section = (heading, items) =>
  items.length > 0 && [element("h3", {}, heading), element("ul", {}, items.map((item) => element("li", {}, item)))];

// Replacing the panel would drop the keyboard's place if that was inside it.
function showPanel(...children) {
  const panel = byId("panel");
  const hadFocus = panel.contains(document.activeElement);
  fill(panel, ...children).scrollTop = 0;
  if (hadFocus) panel.focus({ preventScroll: true });
}

// Shortcuts leave typing and the browser's own keys alone.
function onKeys(actions) {
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.key !== "Escape";
    if (!Object.hasOwn(actions, event.key) || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  byId("theme").textContent = isDark ? "Light theme" : "Dark theme";
  document.dispatchEvent(new Event("themechange"));
}

const systemTheme = matchMedia("(prefers-color-scheme: dark)");
const switchTheme = () => setTheme(document.documentElement.dataset.theme !== "dark");
systemTheme.addEventListener("change", () => setTheme(systemTheme.matches));
byId("theme").addEventListener("click", switchTheme);
onKeys({ t: switchTheme });
setTheme(systemTheme.matches);
