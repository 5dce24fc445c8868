
// The reasoning graph's page: its steps, its selection and its panel.

let currentStep;
let selected;

const targetLabel = data.target?.label ?? "a new function";
const positionOf = (id) => Number(id.slice(1));
const words = (first, second) => element("span.words", {}, element("b.cut", {}, first), second && element("small.cut", {}, second));
const marker = (position) => (isPick(position) ? element("span.rank", {}, `${position + 1}`) : element("span.dot"));

// Splits Class.method into the name and where it is.
function nameAndHome(entity) {
  const dot = entity.kind === "module" ? -1 : entity.label.lastIndexOf(".");
  return [entity.label.slice(dot + 1), dot < 0 ? entity.path : entity.label.slice(0, dot)];
}

function nodeButton(id) {
  const properties = { id: `node-${id}`, onclick: () => select(id), onfocus: () => bringIntoView(id) };
  if (id === "target") {
    const [name, home] = data.target ? nameAndHome(data.target) : [targetLabel, data.repository];
    return element("button.node.target", { ...properties, title: targetLabel }, words(name, home));
  }
  if (id.startsWith("g")) {
    const { label } = currentStep.groups[positionOf(id)];
    return element("button.node.group", { ...properties, title: label }, element("b.cut", {}, label));
  }
  const position = positionOf(id);
  const entity = data.nodes[position];
  const [name, home] = nameAndHome(entity);
  const needsHome = !currentStep.isSlim || data.nodes.some((other) => other !== entity && nameAndHome(other)[0] === name);
  const content = [marker(position), words(name, needsHome && home)];
  const button = element(`button.node.${family(entity)}`, { ...properties, title: entity.name }, ...content);
  button.classList.toggle("slim", Boolean(currentStep.isSlim));
  button.classList.toggle("passed", !isPick(position));
  button.classList.toggle("weak", Boolean(entity.weak));
  return button;
}

function entityRow(position, detail) {
  const entity = data.nodes[position];
  const id = entityId(position);
  const [name, home] = nameAndHome(entity);
  const row = element(`button.row.pick.${family(entity)}`,
    { onclick: () => select(id), onmouseenter: () => spotlight(id), onmouseleave: () => spotlight(selected), title: entity.name },
    marker(position), words([name, element("span.muted", {}, home)], detail), isPick(position) && element("span.score"));
  row.style.setProperty("--share", `${100 * (entity.score ?? 0) / Math.max(data.nodes[0].score, 1)}%`);
  return row;
}

const requirement = () => element("p.requirement", { tabIndex: 0 }, data.requirement);
const back = () => element("button.link", { onclick: () => select() }, "← All picks");

function overviewPanel() {
  const rows = (weak) => range(data.picks).filter((position) => Boolean(data.nodes[position].weak) === weak)
    .map((position) => entityRow(position, data.nodes[position].why?.[0]));
  return [
    requirement(), data.notes.map((note) => element("p", {}, `Note: ${note}`)),
    data.nodes[0]?.weak && element("p", {}, "Nothing in the repository fits this task well."),
    section("Code to reuse", rows(false)), section("Unlikely to be needed", rows(true)),
  ];
}

function targetPanel() {
  const { target } = data;
  return [
    back(), element("h2", {}, targetLabel), target && element("p.place", {}, place(target)), requirement(),
    target?.source && [
      codeBlock(target.source, target.fence, data.mode === "edit" ? target.first_line : undefined),
      element("p.muted", {}, data.mode === "edit"
        ? "This is its present code. The picks leave out what it uses already."
        : "Its body is hidden, from the ranking and from this page."),
    ],
    element("p.muted", {}, `The prompt for it has ${count(data.tokens, "token")}.`),
  ];
}

function groupPanel(group) {
  return [
    back(), element("h2", {}, group.label),
    section(group.heading, group.members.map((position) => entityRow(position, place(data.nodes[position])))),
  ];
}

const passives = {
  calls: "called by", uses: "used by", defines: "defined by", contains: "member of",
  imports: "imported by", inherits: "base of", declares: "declared by",
};

function relationRows(position) {
  const row = (verb, other) => element("button.row", { onclick: () => select(entityId(other)) },
    element("span.relation", {}, verb), element("span.link.cut", {}, data.nodes[other].label));
  return [
    ...data.edges.filter((edge) => edge.from === position).map((edge) => row(edge.kind, edge.to)),
    ...data.edges.filter((edge) => edge.to === position).map((edge) => row(passives[edge.kind] ?? `← ${edge.kind}`, edge.from)),
  ];
}

function standing(position) {
  const entity = data.nodes[position];
  const candidates = count(data.pool, "candidate");
  if (isPick(position)) return `Rank ${position + 1} of ${candidates}, with a score of ${(entity.score ?? 0).toFixed(2)}.`;
  return entity.standing ? `Not picked: number ${entity.standing} of ${candidates}.` : "Not a candidate itself; what it uses counts.";
}

function entityPanel(position) {
  const entity = data.nodes[position];
  return [
    back(), element("h2", {}, entity.label),
    element("p", {}, element(`span.tag.${family(entity)}`, {}, entity.kind), " ", element("span.place", {}, place(entity))),
    element("p.muted", {}, standing(position)),
    section("Why it ranked", (entity.why ?? []).map((why) => element("span.reason", {}, why))),
    entity.import && [element("h3", {}, "Needs"), codeBlock(entity.import, entity.fence)],
    entity.source && [element("h3", {}, "Source"), codeBlock(entity.source, entity.fence, entity.first_line)],
    entity.outline && [element("h3", {}, "Members"), codeBlock(entity.outline.join("\n"), entity.fence)],
    section("Relations", relationRows(position)),
    section("A seed from the feature", featuresOf(position).map((feature) => feature.description)),
  ];
}

function select(id) {
  selected = id;
  for (const [other, button] of buttons) button.ariaPressed = other === id;
  spotlight(id);
  if (!id) showPanel(overviewPanel());
  else if (id === "target") showPanel(targetPanel());
  else showPanel(id.startsWith("g") ? groupPanel(currentStep.groups[positionOf(id)]) : entityPanel(positionOf(id)));
}

function showStep(number) {
  const hadFocus = byId("nodes").contains(document.activeElement);
  currentStep = steps[number];
  [...byId("steps").children].forEach((button, i) => (button.ariaCurrent = i === number ? "step" : null));
  byId("caption").textContent = currentStep.caption;
  draw(currentStep, nodeButton);
  if (hadFocus) buttons.get("target").focus();
  // A group's id means another group in each step.
  select(buttons.has(selected) && !selected.startsWith("g") ? selected : undefined);
}

fill(byId("title"), targetLabel, " ", element("span.muted", {}, "in ", data.target?.path ?? data.repository));
fill(byId("steps"), steps.map((step, i) =>
  element("button", { onclick: () => showStep(i), ariaKeyShortcuts: `${i + 1}` }, step.name, element("span", {}, `${step.size}`))));
cy.on("tap", (event) => select(event.target === cy ? undefined : event.target.id()));

const [zoomIn, zoomOut] = [() => zoomBy(1.25), () => zoomBy(0.8)];
byId("zoom-in").onclick = zoomIn;
byId("zoom-out").onclick = zoomOut;
byId("fit").onclick = fit;
onKeys({
  1: () => showStep(0), 2: () => showStep(1), 3: () => showStep(2), Escape: () => select(),
  "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit,
});
showStep(steps.length - 1);
