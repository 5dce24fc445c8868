
// The feature map's page: a search, a list, a treemap and a panel, all within one folder or file.

const pageSize = 60;
const maxNeighbours = 12;

for (const f of data.functions) f.callers = [];
for (const f of data.functions) {
  f.calls = (f.calls ?? []).map((position) => data.functions[position]);
  for (const called of f.calls) called.callers.push(f);
}
for (const feature of data.features) {
  feature.functions = feature.functions.map((position) => Object.assign(data.functions[position], { feature }));
  feature.path = feature.functions[0].path;
  const [title, ...rest] = feature.description.split(/(?<=\.) /);
  Object.assign(feature, { title: title.replace(/\.$/, ""), summary: rest.join(" "), brief: title.replace(/, in .*$|\.$/, "") });
}

const root = buildTree(data.repository, data.features);
let scope = root;
let chosen;
let terms = [];
let results = [];

const tinted = (made, part) => (made.style.setProperty("--hue", part.hue), made);
const swatch = (part) => tinted(element("span.swatch"), part);
const shortPath = (path) => path.replace(/^.+(?=(\/[^/]+){2}$)/, (folders) => (path.length > 36 ? "…" : folders));
const ancestry = (part) => (part ? [...ancestry(part.parent), part] : []);
const leaves = (part) => (part.feature ? [part.feature] : part.children.flatMap(leaves));
const sizeOf = (features) =>
  `${count(features.length, "feature")}, ${count(features.reduce((sum, f) => sum + f.functions.length, 0), "function")}`;

// A word counts most in the description, then in a name or a path, then in source. Every word must occur.
function relevance(feature) {
  feature.texts ??= [
    feature.description,
    feature.functions.map((f) => `${f.name} ${f.path}`).join(" "),
    feature.functions.map((f) => f.source).join("\n"),
  ].map((text) => text.toLowerCase());
  const weights = terms.map((term) => feature.texts.reduce((sum, text, i) => sum + (text.includes(term) ? 4 ** -i : 0), 0));
  return weights.includes(0) ? 0 : weights.reduce((sum, weight) => sum + weight);
}

function marked(text) {
  if (terms.length === 0) return text;
  const pattern = new RegExp(`(${terms.map((term) => term.replace(/[^\p{L}\p{N}]/gu, "\\$&")).join("|")})`, "i");
  return text.split(pattern).map((piece, i) => (i % 2 ? element("mark", {}, piece) : piece));
}

function search() {
  terms = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  results = leaves(scope);
  if (terms.length > 0) {
    const scores = new Map(results.map((feature) => [feature, relevance(feature)]));
    results = results.filter((feature) => scores.get(feature) > 0).sort((a, b) => scores.get(b) - scores.get(a));
  }
  const where = scope === root ? "" : ` in ${scope.name}`;
  const matching = terms.length > 0 ? `${results.length.toLocaleString("en")} of ` : "";
  byId("found").textContent = `${matching}${count(scope.features.length, "feature")}${where}`;
  fill(byId("results"));
  byId("scroller").scrollTop = 0;
  listMore();
}

function listMore() {
  const list = byId("results");
  for (const feature of results.slice(list.children.length, list.children.length + pageSize)) {
    list.append(element("li", {}, element("button.result", { feature, onclick: () => choose(feature) },
      element("b", {}, marked(feature.title)), element("small.cut", {}, swatch(feature.leaf), marked(shortPath(feature.path))))));
  }
  byId("more").hidden = list.children.length === results.length;
  markShapes();
}

function drawMap() {
  const map = byId("map");
  fill(map, treemap(scope, map.clientWidth, map.clientHeight));
  markShapes();
}

function markShapes() {
  const found = new Set(results);
  byId("map").classList.toggle("searching", terms.length > 0);
  for (const tile of document.querySelectorAll(".tile")) {
    tile.classList.toggle("match", tile.shows.features.some((feature) => found.has(feature)));
    tile.classList.toggle("chosen", tile.shows.features.includes(chosen));
  }
  for (const result of document.querySelectorAll(".result")) result.ariaCurrent = result.feature === chosen;
}

function enter(part) {
  const hadFocus = byId("trail").contains(document.activeElement);
  scope = part;
  const linkTo = (outer) => element("button.link", { onclick: () => enter(outer) }, outer.name);
  fill(byId("trail"), ancestry(part).map((outer, i) => [i > 0 && "/", linkTo(outer)]));
  if (hadFocus) byId("trail").lastChild.focus();
  search();
  drawMap();
  choose();
}

function scopePanel() {
  const row = (part) => element("button.row.part", { onclick: () => visit(part) },
    swatch(part), element("span.cut", {}, part.name ?? part.feature.title),
    element("span.muted", {}, part.feature ? count(part.feature.functions.length, "function") : count(part.features.length, "feature")));
  return [
    element("h2", {}, scope.name), element("p.muted", {}, sizeOf(scope.features)),
    element("p", {}, "A feature is a few functions that do one thing together. Each tile is a feature, or a folder of them, " +
      "sized by its code. Choose a feature to read it, or a folder to zoom in."),
    section("Inside", scope.children.map(row)),
  ];
}

function neighbours(verb, functions) {
  return functions.length > 0 && element("p.neighbours", {}, element("span.muted", {}, verb),
    functions.slice(0, maxNeighbours).map((f) => element("button.link", { onclick: () => choose(f.feature, f), title: f.name }, f.label)),
    functions.length > maxNeighbours && element("span.muted", {}, ` and ${functions.length - maxNeighbours} more`));
}

function functionDetails(f, isOpen) {
  const details = element("details", { open: isOpen }, element("summary", {}, marked(f.label)));
  const expand = () => {
    if (!details.open || details.children.length > 1) return;
    fill(details, details.firstChild, element("p.place", {}, place(f)), codeBlock(f.source, f.fence, f.first_line),
      neighbours("Uses", f.calls), neighbours("Used by", f.callers));
  };
  details.addEventListener("toggle", expand);
  expand();
  return details;
}

function bestMatch(feature) {
  const matches = (text) => terms.filter((term) => text.toLowerCase().includes(term)).length;
  const score = (f) => 2 * matches(f.label) + matches(f.source);
  return feature.functions.reduce((best, f) => (score(f) > score(best) ? f : best));
}

// With no feature, the panel describes the scope.
function choose(feature, shown = feature && bestMatch(feature)) {
  if (feature && !scope.features.includes(feature)) enter(root);
  chosen = feature;
  markShapes();
  if (!feature) return showPanel(scopePanel());
  showPanel(
    element("button.link", { onclick: () => choose() }, `← ${scope.name}`), element("h2", {}, feature.title),
    feature.summary && element("p", {}, feature.summary), element("h3", {}, count(feature.functions.length, "function")),
    element("div", {}, feature.functions.map((f) => functionDetails(f, f === shown))));
  document.querySelector("details[open] summary").scrollIntoView({ block: "nearest" });
}

const visit = (part) => (part.feature ? choose(part.feature) : enter(part));

// Undoes the last narrowing: the choice, then the search, then the folder.
function goBack() {
  if (chosen) return choose();
  if (terms.length === 0) return enter(scope.parent ?? root);
  byId("search").value = "";
  search();
}

function moveInList(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Enter" && event.target === byId("search") && results.length > 0) choose(results[0]);
  if (!step) return;
  event.preventDefault();
  const position = results.indexOf(event.target.feature) + step;
  if (position < 0) return byId("search").focus();
  if (position === byId("results").children.length) listMore();
  const next = byId("results").children[position]?.firstChild;
  next?.focus();
  next?.click();
}

fill(byId("title"), data.repository, " ", element("span.muted", {}, sizeOf(data.features)));
byId("search").addEventListener("input", search);
byId("finder").addEventListener("keydown", moveInList);
byId("more").addEventListener("click", listMore);
byId("map").addEventListener("click", (event) => {
  const part = event.target.closest(".tile, .frame")?.shows;
  if (part) visit(part);
});
onKeys({ "/": () => byId("search").select(), Escape: goBack });
enter(root);
new ResizeObserver(drawMap).observe(byId("map"));
