
// A tree of folders, files and features, and its squarified treemap (Bruls, Huizing and van Wijk).
// A part has {name, parent, children, features, weight, hue}; a leaf has a feature and no children.

function buildTree(name, features) {
  const newPart = (name, parent) => ({ name, parent, named: new Map(), children: [], features: [], weight: 0 });
  const root = newPart(name);
  for (const feature of features) {
    // A few lines' weight for each function keeps one-liners visible.
    const weight = feature.functions.reduce((sum, f) => sum + 8 + Math.min(f.end_line - f.start_line, 80), 0);
    let part = root;
    for (const step of [...feature.path.split("/"), undefined]) {
      part.features.push(feature);
      part.weight += weight;
      if (step === undefined) break;
      if (!part.named.has(step)) {
        part.children.push(newPart(step, part));
        part.named.set(step, part.children.at(-1));
      }
      part = part.named.get(step);
    }
    feature.leaf = { feature, parent: part, features: [feature], weight };
    part.children.push(feature.leaf);
  }
  tidy(root);
  paint(root, 265);
  return root;
}

// Joins a folder to its only child, and puts the largest children first.
function tidy(part) {
  while (part.children.length === 1 && part.children[0].children) {
    const [only] = part.children;
    if (part.parent) part.name += `/${only.name}`;
    part.children = only.children;
    for (const child of part.children) child.parent = part;
  }
  part.children.sort((a, b) => b.weight - a.weight);
  for (const child of part.children) if (child.children) tidy(child);
}

// A part that fills most of the map gives each of its children a hue of its own.
function paint(part, hue, total = part.weight) {
  const goldenAngle = 137.5;
  part.hue = hue;
  part.children?.forEach((child, i) => paint(child, child.children && part.weight > total / 2 ? hue + goldenAngle * i : hue, total));
}

// Calls place(part, box) for parts that are sorted by falling weight, in rows that keep them near square.
function squarify(parts, { x, y, width, height }, place) {
  let left = parts.reduce((sum, part) => sum + part.weight, 0);
  for (let first = 0; first < parts.length; ) {
    const [side, areaEach] = [Math.min(width, height), (width * height) / left];
    const worstRatio = (weight, last) => {
      const depth = (weight * areaEach) / side;
      return Math.max((parts[first].weight * areaEach) / depth ** 2, depth ** 2 / (parts[last].weight * areaEach));
    };
    let [last, weight] = [first, parts[first].weight];
    while (last + 1 < parts.length && worstRatio(weight + parts[last + 1].weight, last + 1) <= worstRatio(weight, last)) {
      weight += parts[++last].weight;
    }
    const [depth, isColumn] = [(weight * areaEach) / side, width >= height];
    for (let offset = 0; first <= last; first++) {
      const length = (side * parts[first].weight) / weight;
      const tile = isColumn ? { x, y: y + offset, width: depth, height: length } : { x: x + offset, y, width: length, height: depth };
      place(parts[first], tile);
      offset += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
    left -= weight;
  }
}

// Returns a shape for each part inside scope that has room. Small folders are single tiles, so the
// number of shapes depends on the screen and not on the repository.
function treemap(scope, width, height) {
  const [headerHeight, lineHeight] = [19, 13];
  const shapes = [];
  const inset = (box, top, rest) => ({ x: box.x + rest, y: box.y + top, width: box.width - 2 * rest, height: box.height - top - rest });
  const add = (made, part, box) => {
    made.shows = part;
    made.style.cssText = `left:${box.x}px;top:${box.y}px;width:${box.width}px;height:${box.height}px;--hue:${part.hue}`;
    shapes.push(made);
  };
  const place = (part, outer) => {
    const box = inset(outer, 1, 1);
    if (box.width < 1 || box.height < 1) return;
    if (part.children && box.width > 46 && box.height > 40) {
      add(element("div.frame", { title: part.name }, part.name), part, box);
      squarify(part.children, inset(box, headerHeight, 2), place);
    } else if (part.children && (box.width * box.height) / part.features.length > 150) {
      squarify(part.children, outer, place);
    } else {
      const lines = Math.floor((box.height - 8) / lineHeight);
      const label = box.width > 46 && lines > 1 && element("span", {}, part.feature?.brief ?? part.name);
      if (label) label.style.webkitLineClamp = lines;
      add(element("div.tile", { title: part.feature?.description ?? part.name }, label), part, box);
    }
  };
  squarify(scope.children, { x: 0, y: 0, width, height }, place);
  return shapes;
}
