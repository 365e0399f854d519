"""The report and the gallery in Chromium, at a desk's width and a phone's."""

import html
import json
import re
import shutil
import subprocess

import pytest

from levelsmith.engine.commands.cli import main

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no Chromium here")
# A headless window is never as narrow as a phone, but a frame can be.
FRAME = """<iframe src="%s" width="%d" height="900" frameborder="0"></iframe><pre></pre><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const click = (element) => element.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const set = (element, value) => {
    element.value = value;
    element.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const shown = (selector) => all(selector).filter((one) => one.getClientRects().length);
  document.querySelector("pre").textContent = JSON.stringify((() => { %s })());
};</script>"""
TOWER = {
    "nodes": [
        {"id": "the great entrance hall", "label": "s,k", "floor": 0},
        {"id": "pantry", "floor": 0},
        {"id": "guardroom", "label": "e", "floor": 1},
        {"id": "attic", "label": "t", "floor": 2},
    ],
    "edges": [
        ["the great entrance hall", "pantry", {"label": "k"}],
        ["the great entrance hall", "guardroom"],
        ["guardroom", "attic", {"label": "k"}],
    ],
}


def found_on(path, script, width=1600, address=""):
    probe = path.with_name("probe.html")
    probe.write_text(FRAME % (path.name + address, width, script), encoding="utf-8")
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--allow-file-access-from-files", "--dump-dom"]
    line = [CHROMIUM, *flags, f"--user-data-dir={path.parent / 'profile'}", probe.as_uri()]
    page = subprocess.run(line, capture_output=True, check=True, timeout=120).stdout.decode()
    return json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", page, re.DOTALL)[1]))


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tower")
    (folder / "tower.json").write_text(json.dumps(TOWER), encoding="utf-8")
    assert (
        main(["level", str(folder / "tower.json"), "--look", "flat", "--width", "320", "--out", str(folder / "out")])
        == 0
    )
    return folder / "out" / "report.html"


def test_one_floor_shows_at_a_time_and_a_step_leads_to_its_room_everywhere(report):
    script = """const names = () => shown("#plan [data-room]").map((one) => one.textContent).sort();
    const first = names();
    click(all("#solution li").at(-1));
    const marked = ["plan", "graph", "traps", "solution"].map((id) => all(`#${id} .chosen`).length > 0);
    click(all(".panels img").at(-1));
    return [first, names(), marked, shown("dialog img")[0].width, all("#traps text").map((one) => one.textContent)];"""
    first, last, marked, enlarged, trap = found_on(report, script)
    assert (first, last) == (["pantry", "the great entrance hall"], ["attic"])
    assert all(marked) and enlarged > 1400 and "key wasted here" in trap


def test_the_report_leads_with_advice_and_findings_in_metres_that_mark_their_rooms(report):
    script = """click(all("#findings li")[0]);
    const text = (selector) => all(selector).map((one) => one.textContent);
    return [text("h2"), text("#findings li b"), text("#plan .chosen")];"""
    headings, titles, marked = found_on(report, script)
    assert headings[:2] == ["Advice", "Findings"] and headings[-1] == "Metrics" and marked == ["attic"]
    assert re.fullmatch(r"The walk to the goal is about [\d.]+ m\. ", titles[0])
    assert titles[1].startswith("Choke point between") and "guardroom" in titles[1]
    assert 8 < float(re.fullmatch(r"Sight line of ([\d.]+) m\. ", titles[2])[1]) < 60


@pytest.mark.parametrize("width", [1600, 390])
def test_a_level_that_cannot_be_finished_says_so_and_shows_where(unfinishable, width):
    script = """const first = all(".row")[0];
    click(first);
    return [all(".verdict.warning")[0].textContent, first.textContent, shown(".plans .chosen").length,
      page.documentElement.scrollWidth];"""
    verdict, finding, marks, page_width = found_on(unfinishable, script, width)
    assert "CANNOT be finished" in verdict and "cannot be finished" in finding and marks and page_width <= width


@pytest.fixture(scope="module")
def unfinishable(tmp_path_factory):
    """`level` refuses it, so its page is the audit of its dungeon."""
    folder = tmp_path_factory.mktemp("locked")
    graph = folder / "locked.dot"
    graph.write_text('graph { a [label="s"]; b [label="t,k"]; a -- b [label="k"] }', encoding="utf-8")
    assert main(["level", str(graph), "--out", str(folder / "level")]) == 3
    assert main(["dungeon", str(graph), "--kit", "greybox", "--no-preview", "--out", str(folder / "built")]) == 0
    assert main(["audit", str(folder / "built"), "--no-preview", "--out", str(folder / "out")]) == 0
    return folder / "out" / "report.html"


def test_on_a_phone_nothing_overflows_and_text_can_be_read(report):
    script = """const heights = shown("svg text").map((one) => one.getBoundingClientRect().height);
    const lines = (cell) => {
      const range = page.createRange();
      range.selectNodeContents(cell);
      return range.getClientRects().length;
    };
    const numbers = all("#metrics td").filter((cell) => /^[\\d,.]+$/.test(cell.textContent));
    return [page.documentElement.scrollWidth, Math.min(...heights), Math.max(...numbers.map(lines))];"""
    width, smallest, most_lines = found_on(report, script, 390)
    assert width <= 390 and smallest >= 8 and most_lines == 1


def test_the_gallery_finds_by_value_filters_by_text_and_keeps_its_choices(tmp_path):
    jobs = """[[job]]
    command = "dungeon random --no-preview"
    seeds = [1, 2]
    sweep = { rooms = [2, 12], kit = ["greybox", "none"] }
    [[job]]
    command = "terrain archipelago --size 129 --no-preview"
    seeds = [1, 1]"""
    (tmp_path / "jobs.toml").write_text(jobs, encoding="utf-8")
    main(["batch", str(tmp_path / "jobs.toml"), "--out", str(tmp_path / "out")])
    gallery, count = tmp_path / "out" / "gallery.html", 'all(".card").length'
    script = f"""const everything = {count}, links = all(".card a[href]").map((one) => one.getAttribute("href"));
    set(page.getElementById("search"), "rooms 2");
    const small = {count};
    set(page.getElementById("filter"), "set_kit");
    set(all("#limits select")[0], "none");
    set(page.getElementById("sort"), "road_length");
    return [everything, links, small, all(".failed").length, frame.contentWindow.location.hash];"""
    everything, links, small, failed, address = found_on(gallery, script)
    assert (everything, small, failed) == (9, 4, 2)
    assert len(links) == 5 and all((gallery.parent / link).is_file() for link in links)
    assert found_on(gallery, f'return [{count}, page.getElementById("sort").value];', address=address) == [
        2,
        "road_length",
    ]
