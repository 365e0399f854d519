const byId = (id) => document.getElementById(id);
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const main = document.querySelector("main");
const cards = [...main.children].map((element) => ({
  element,
  values: JSON.parse(element.dataset.values),
  text: `${element.dataset.status} ${[...element.querySelectorAll("b, p")].map((one) => one.textContent).join(" ")}`.toLowerCase(),
}));
const keys = new Set(cards.flatMap((card) => Object.keys(card.values)));
// For each filter, its boxes: two for a number, and one list for text.
const limits = new Map();

function compare(first, second, key, sign) {
  const [a, b] = [first.values[key], second.values[key]];
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b)));
}

// In "floors 2", the 2 is the value of floors, and not any 2 on the card.
function isFound(card, words) {
  const valuesOf = (name) => [name, `set_${name}`].filter((key) => key in card.values).map((key) => card.values[key]);
  if (!words.length) return true;
  const [first, second, ...rest] = words;
  if (second !== undefined && (keys.has(first) || keys.has(`set_${first}`))) {
    return valuesOf(first).some((value) => String(value).toLowerCase() === second) && isFound(card, rest);
  }
  return card.text.includes(first) && isFound(card, words.slice(1));
}

function isWithin(card, [key, [low, high]]) {
  const value = card.values[key];
  if (!high) return low.value === "" || String(value) === low.value;
  return (low.value === "" || value >= Number(low.value)) && (high.value === "" || value <= Number(high.value));
}

function show() {
  const key = byId("sort").value;
  const words = byId("search").value.toLowerCase().split(/[\s=]+/).filter(Boolean);
  const shown = cards.filter((card) => isFound(card, words) && [...limits].every((limit) => isWithin(card, limit)));
  if (key) shown.sort((a, b) => compare(a, b, key, byId("descending").checked ? -1 : 1));
  else if (byId("descending").checked) shown.reverse();
  const listed = [...new Set([key, ...limits.keys()])];
  main.replaceChildren();
  for (const { element, values } of shown) {
    const known = listed.filter((name) => name in values);
    element.querySelector(".shown").textContent = known.map((name) => `${name} ${values[name]}`).join(" · ");
    main.append(element);
  }
  byId("count").textContent = `${shown.length} of ${cards.length} shown`;
  remember();
}

function boxesFor(key) {
  const values = [...new Set(cards.map((card) => card.values[key]))].filter((value) => value !== undefined);
  if (values.every((value) => typeof value === "number")) {
    return ["from", "to"].map((placeholder) => make("input", { type: "number", step: "any", placeholder }));
  }
  const list = make("select");
  list.append(new Option("any", ""), ...values.map((value) => new Option(String(value))));
  return [list];
}

function addLimit(key, values = []) {
  const [boxes, row] = [boxesFor(key), make("span")];
  const remove = make("button", { textContent: "×", title: "Remove this filter" });
  remove.onclick = () => {
    limits.delete(key);
    row.remove();
    show();
  };
  boxes.forEach((box, number) => (box.value = values[number] ?? ""));
  row.append(`${key} `, ...boxes.flatMap((box) => [box, " "]), remove);
  byId("limits").append(row);
  limits.set(key, boxes);
}

// The choices are kept in the address, so that Back, a reload and a copied link all have them.
function remember() {
  const filters = [...limits].map(([key, boxes]) => [key, boxes.map((box) => box.value)]);
  const choices = [byId("sort").value, byId("descending").checked, byId("search").value, filters];
  history.replaceState(null, "", `#${encodeURIComponent(JSON.stringify(choices))}`);
}

function recall() {
  const [sort, descending, search, filters] = JSON.parse(decodeURIComponent(location.hash.slice(1)));
  [byId("sort").value, byId("descending").checked, byId("search").value] = [sort, descending, search];
  for (const [key, values] of filters) addLimit(key, values);
}

byId("filter").addEventListener("input", ({ target }) => {
  if (target.value && !limits.has(target.value)) addLimit(target.value);
  target.value = "";
});
document.addEventListener("input", show);
try {
  recall();
} catch {
  // An address with no choices in it, or with damaged ones, shows everything.
}
show();
