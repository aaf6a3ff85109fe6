// Draws the plan and links the listings. Names from the plan only ever become text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const size = (bytes) => bytes % 1024 === 0 && bytes > 0 ? `${bytes / 1024} KB` : count(bytes, "byte");

// Appends an element, of SVG if its parent is.
function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Gives a class to `elements`, and takes it from those that `selector` finds.
function mark(selector, name, elements) {
  for (const old of document.querySelectorAll(`${selector}.${name}`)) old.classList.remove(name);
  for (const element of elements) element.classList.add(name);
}

function reveal(scroller, element) {
  scroller.scrollTop = element.offsetTop - scroller.clientHeight / 4;
}

// ---- Listings ----

const linesByKey = new Map();
const keysOf = (line) => line?.dataset.keys?.split(" ") ?? [];
const linkedTo = (line) => keysOf(line).flatMap((key) => linesByKey.get(key));

function chooseLine(line) {
  mark("li", "chosen", linkedTo(line));
  for (const scroller of document.querySelectorAll(".scroller")) {
    const first = scroller.querySelector(".chosen");
    if (first && !scroller.contains(line)) reveal(scroller, first);
  }
}

function linkListings() {
  for (const line of document.querySelectorAll("li[data-keys]")) {
    for (const key of keysOf(line)) {
      if (!linesByKey.has(key)) linesByKey.set(key, []);
      linesByKey.get(key).push(line);
    }
  }
  const lineOf = (event) => event.target.closest("li");
  byId("listings").addEventListener("click", (event) => chooseLine(lineOf(event)));
  byId("listings").addEventListener("mouseover", (event) => mark("li", "near", linkedTo(lineOf(event))));
}

// ---- The plan ----

const COLUMNS = 8, ROWS = 6, MEMORY_ROW = 1;
const CELL = {width: 112, height: 96, gap: 8};
const PALETTE = ["#2f7de1", "#e8833a", "#2aa876", "#d1477a", "#8a63d2", "#c9a227", "#21a5b8", "#a9673f"];

const colours = new Map();
function colourOf(name) {
  if (name.startsWith("(")) return "#97a0af";
  if (!colours.has(name)) colours.set(name, PALETTE[colours.size % PALETTE.length]);
  return colours.get(name);
}

const tileName = ({column, row}) => `(${column},${row})`;
const cornerOf = (column, row) => [column * CELL.width, (ROWS - 1 - row) * CELL.height];

function chooseTile(name) {
  const parts = document.querySelectorAll(`[data-tile="${name}"]`);
  mark("[data-tile]", "chosen", parts);
  reveal(byId("memories"), byId("memories").querySelector(".chosen"));
}

function drawTiles(plan, owners, tiles, labels) {
  for (let column = 0; column < COLUMNS; ++column) {
    for (let row = 0; row < ROWS; ++row) {
      const name = tileName({column, row});
      const owner = owners.find((each) => tileName(each) === name);
      const state = owner ? "used" : column >= plan.columns ? "spare" : "";
      const [tile, words] = [tiles, labels].map((layer) => add(layer, "g", {
        class: `tile ${state}`, "data-tile": name, transform: `translate(${cornerOf(column, row)})`,
      }));
      add(tile, "rect", {x: 1, y: 1, rx: 7, width: CELL.width - CELL.gap, height: CELL.height - CELL.gap});
      add(words, "text", {x: 7, y: 15}, name);
      const label = owner?.group ?? (row === 0 ? "shim" : row === MEMORY_ROW ? "memory" : "");
      add(words, "text", {x: 7, y: 30, class: owner ? "name" : ""},
          label.length > 12 ? `${label.slice(0, 11)}\u2026` : label);
      if (owner?.group) add(words, "text", {x: 7, y: 43}, `lane ${owner.lane}`);
      if (!owner) continue;
      add(tile, "title", {}, label);
      tile.addEventListener("click", () => chooseTile(name));
    }
  }
}

// Routes that meet in a tile get different tracks, as far as there are enough.
function assignTracks(routes) {
  const TRACKS = 9;
  const taken = new Map();
  return routes.map((route, index) => {
    const tiles = [route.from, ...route.links.map(([, , column, row]) => ({column, row}))].map(tileName);
    const isFree = (track) => tiles.every((tile) => !taken.get(tile)?.has(track));
    const track = [...Array(TRACKS).keys()].find(isFree) ?? index % TRACKS;
    for (const tile of tiles) taken.set(tile, (taken.get(tile) ?? new Set()).add(track));
    return track;
  });
}

function drawRoutes(plan, layer) {
  const tracks = assignTracks(plan.routes);
  const groups = plan.routes.map((route, index) => {
    const point = (column, row) => {
      const [x, y] = cornerOf(column, row);
      return [x + 97 - 5.5 * tracks[index], y + 82 - 4 * tracks[index]];
    };
    const group = add(layer, "g", {class: "route", color: colourOf(route.name)});
    const steps = route.links.map(([a, b, c, d]) => `M${point(a, b)}L${point(c, d)}`);
    add(group, "path", {d: steps.join("")});
    for (const end of [route.from, ...route.to]) {
      const [cx, cy] = point(end.column, end.row);
      add(group, "circle", {cx, cy, r: 3, class: end === route.from ? "source" : "sink"});
    }
    add(group, "title", {}, `${route.name}: ${tileName(route.from)} to ${route.to.map(tileName).join(", ")}`);
    return group;
  });

  for (const name of new Set(plan.routes.map((route) => route.name))) {
    const own = plan.routes.filter((route) => route.name === name);
    const item = add(byId("flows"), "li");
    add(item, "i").style.background = colourOf(name);
    add(item, "b", {}, name);
    item.append(` ${[...new Set(own.map((route) => route.kind))].join(", ")}: ${count(own.length, "route")}`);
    const others = groups.filter((group, index) => plan.routes[index].name !== name);
    item.addEventListener("mouseenter", () => mark(".route", "dim", others));
    item.addEventListener("mouseleave", () => mark(".route", "dim", []));
  }
}

function drawMemory(owner) {
  const capacity = (owner.row === MEMORY_ROW ? 512 : 64) * 1024;
  const percent = (bytes) => `${100 * bytes / capacity}%`;
  const box = add(byId("memories"), "div", {class: "memory", "data-tile": tileName(owner)});
  const caption = add(box, "p");
  add(caption, "b", {}, `${tileName(owner)} ${owner.group ? `${owner.group}, lane ${owner.lane}` : "memory"}`);
  const code = owner.group ? `; program ${size(owner.program_bytes)}; ${count(owner.spills, "spill")}` : "";
  add(caption, "span", {}, `${size(owner.data_bytes)} of ${size(capacity)}${code}`);
  const bar = add(box, "div", {class: owner.row === MEMORY_ROW ? "bar" : "bar banks"});
  const parts = owner.memory.map(({name, address, bytes, slots}) => {
    const text = `${name}: ${slots > 1 ? `${slots} \u00d7 ` : ""}${size(bytes / slots)} at 0x${address.toString(16)}`;
    for (let slot = 0; slot < slots; ++slot) {
      Object.assign(add(bar, "div", {title: text}).style, {
        left: percent(address + slot * bytes / slots), width: percent(bytes / slots), background: colourOf(name),
      });
    }
    return text;
  });
  add(box, "div", {class: "parts"}, parts.join(" \u00b7 "));
}

// The bundle at an address of a program, whose heading is its name.
function findBundle(program, address) {
  const lines = [...byId("listings").lastElementChild.querySelectorAll("li")];
  const start = lines.findIndex((line) => line.matches(".heading") && line.textContent === program.name);
  return lines.slice(start).find((line) => line.dataset.keys && parseInt(line.dataset.margin, 16) >= address);
}

function listLoops(plan) {
  const head = add(byId("loops"), "tr");
  for (const title of ["Loop", "Program", "Kind", "Instructions", "Cycles a trip", "Lower bound", "Stages", "Limited by", "Vectors"]) {
    add(head, "th", {}, title);
  }
  for (const program of plan.programs) {
    for (const loop of program.loops) {
      const row = add(byId("loops"), "tr", {tabindex: 0});
      for (const cell of [loop.location, program.name, loop.hardware_loop ? "hardware" : "software",
                          loop.instructions, loop.initiation_interval, loop.lower_bound, loop.stages, loop.limit,
                          loop.vectorization]) {
        add(row, "td", {}, cell);
      }
      row.addEventListener("click", () => {
        const bundle = findBundle(program, loop.address);
        if (!bundle) return;
        chooseLine(bundle);
        reveal(bundle.closest(".scroller"), bundle);
        byId("listings").scrollIntoView();
      });
    }
  }
  byId("loop-section").hidden = byId("loops").rows.length === 1;
}

function drawPlan(plan) {
  byId("plan").hidden = false;
  for (const [number, noun] of [[plan.workers.length, "worker"], [plan.columns, "column"],
                                [plan.programs.length, "program"], [plan.routes.length, "route"],
                                [plan.transaction_bytes, "transaction byte"]]) {
    const [figure, ...words] = count(number, noun).split(" ");
    const item = add(byId("facts"), "li");
    add(item, "b", {}, figure);
    item.append(` ${words.join(" ")}`);
  }
  const owners = [...plan.workers, ...plan.memory_tiles];
  byId("array").setAttribute("viewBox", `0 0 ${COLUMNS * CELL.width} ${ROWS * CELL.height}`);
  const [tiles, routes, labels] = [0, 1, 2].map(() => add(byId("array"), "g"));
  drawTiles(plan, owners, tiles, labels);
  drawRoutes(plan, routes);
  owners.forEach(drawMemory);
  listLoops(plan);
}

linkListings();
const plan = JSON.parse(byId("plan-data").textContent);
if (plan) drawPlan(plan);
