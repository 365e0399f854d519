// Plan, graph, steps, traps and panels point at each other by the room that each is about.
const all = (selector) => [...document.querySelectorAll(selector)];

function showFloor(number) {
  for (const figure of all("[data-floor]")) figure.hidden = figure.dataset.floor !== number;
  for (const tab of all("[data-tab]")) tab.setAttribute("aria-pressed", tab.dataset.tab === number);
}

function choose(room) {
  for (const element of all("[data-room]")) element.classList.toggle("chosen", element.dataset.room === room);
  const floor = document.querySelector("[data-floor] .chosen")?.closest("[data-floor]");
  if (floor) showFloor(floor.dataset.floor);
  const name = document.querySelector(`#plan .chosen`)?.textContent;
  const pointer = document.getElementById("pointer");
  pointer.hidden = !name;
  pointer.querySelector("b").textContent = name;
}

function enlarge(picture) {
  const dialog = document.querySelector("dialog");
  dialog.replaceChildren(picture.cloneNode(true));
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  const about = target.closest("[data-room]");
  const picture = target.closest(".diagram svg, .panels img");
  if (target.closest("dialog")) return target.closest("dialog").close();
  if (target.dataset.tab) return showFloor(target.dataset.tab);
  if (target.id === "show-steps") document.querySelector("#solution .chosen")?.scrollIntoView({ block: "center" });
  if (about) choose(about.dataset.room);
  if (picture && (!about || about === picture)) enlarge(picture);
});
showFloor(document.querySelector("[data-floor]")?.dataset.floor);
