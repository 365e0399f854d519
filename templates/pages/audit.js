// Shows one storey's plan at a time, and frames the finding or the route of the row that is clicked.
const all = (selector) => [...document.querySelectorAll(selector)];
const plans = all(".plans svg");
const tabs = all(".plans nav [data-storey]");
const wholeView = plans[0].getAttribute("viewBox");
const LEAST_VIEW = 320;
let chosen = null;

function frame(plan) {
  const boxes = [...plan.querySelectorAll(".chosen")].map((group) => group.getBBox());
  if (!boxes.length) return plan.setAttribute("viewBox", wholeView);
  const [, , fullWidth, fullHeight] = wholeView.split(" ").map(Number);
  const left = Math.min(...boxes.map((box) => box.x));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const top = Math.min(...boxes.map((box) => box.y));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  const least = LEAST_VIEW / Math.max(fullWidth, fullHeight);
  const share = Math.max(least, (1.3 * (right - left)) / fullWidth, (1.3 * (bottom - top)) / fullHeight);
  if (share >= 1) return plan.setAttribute("viewBox", wholeView);
  const width = share * fullWidth;
  const height = share * fullHeight;
  plan.setAttribute("viewBox", `${(left + right - width) / 2} ${(top + bottom - height) / 2} ${width} ${height}`);
}

function showStorey(storey) {
  plans.forEach((plan, number) => plan.classList.toggle("hidden", number !== storey));
  tabs.forEach((tab, number) => tab.classList.toggle("shown", number === storey));
  frame(plans[storey]);
}

function choose(key) {
  chosen = key === chosen ? null : key;
  all("[data-key]").forEach((element) => element.classList.toggle("chosen", element.dataset.key === chosen));
  const row = document.querySelector(".row.chosen");
  showStorey(row ? Number(row.dataset.storey) : plans.findIndex((plan) => !plan.classList.contains("hidden")));
  return row;
}

tabs.forEach((tab, number) => tab.addEventListener("click", () => showStorey(number)));
all(".row").forEach((row) => row.addEventListener("click", () => choose(row.dataset.key)));
all(".mark").forEach((mark) =>
  mark.addEventListener("click", () => choose(mark.dataset.key)?.scrollIntoView({ block: "end" })),
);
document.getElementById("whole").addEventListener("click", () => choose(null));
document.getElementById("exposure").addEventListener("change", (event) => {
  document.body.classList.toggle("exposed", event.target.checked);
});
showStorey(Number(document.querySelector(".row")?.dataset.storey ?? 0));
