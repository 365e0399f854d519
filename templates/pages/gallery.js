const byId = (id) => document.getElementById(id);
const main = document.querySelector("main");
const cards = [...main.children].map((element) => ({
  element,
  values: JSON.parse(element.dataset.values),
  text: `${element.dataset.status} ${element.textContent}`.toLowerCase(),
}));
const limits = new Map();

function compare(first, second, key, sign) {
  const [a, b] = [first.values[key], second.values[key]];
  if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
  return sign * (typeof a === "number" && typeof b === "number" ? a - b : String(a).localeCompare(String(b)));
}

function isWanted(card, words) {
  const isWithin = ([key, [low, high]]) =>
    (low.value === "" || card.values[key] >= Number(low.value)) &&
    (high.value === "" || card.values[key] <= Number(high.value));
  return words.every((word) => card.text.includes(word)) && [...limits].every(isWithin);
}

function show() {
  const key = byId("sort").value;
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const shown = cards.filter((card) => isWanted(card, words));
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
}

function addLimit(key) {
  const input = (placeholder) => Object.assign(document.createElement("input"), { type: "number", step: "any", placeholder });
  const [low, high, row] = [input("from"), input("to"), document.createElement("span")];
  const remove = Object.assign(document.createElement("button"), { textContent: "×", title: "Remove this filter" });
  remove.onclick = () => {
    limits.delete(key);
    row.remove();
    show();
  };
  row.append(`${key} `, low, " ", high, " ", remove);
  byId("limits").append(row);
  limits.set(key, [low, high]);
}

byId("filter").addEventListener("input", ({ target }) => {
  if (target.value && !limits.has(target.value)) addLimit(target.value);
  target.value = "";
});
document.addEventListener("input", show);
show();
