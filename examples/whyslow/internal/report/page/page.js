
// Text from the logs is only ever set as textContent.

const $ = selector => document.querySelector(selector);

function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

function showDetail(chart, p) {
  chart.selected = p;
  if (p.t < chart.from || p.t > chart.to) chart.showAll();
  else chart.draw();
  $("#detail").hidden = false;
  $("#title").textContent = p.w;
  $("#about").textContent = [p.p, chart.clock(p.t), p.u, p.o, p.n && `the slowest of ${p.n} at that time`].filter(Boolean).join(" · ");
  $("#raw").textContent = p.r || `The page holds the lines of the slowest only. This one is at ${p.p}.`;
  showWaterfall(p.s || []);
}

function showWaterfall(spans) {
  const grid = $("#waterfall"), whole = Math.max(spans[0]?.took, 0.1), most = Math.max(...spans.map(s => s.own));
  grid.replaceChildren();
  for (const span of spans) {
    const name = add(grid, "div", "name", span.name);
    name.style.paddingLeft = `${14 * span.depth}px`;
    name.title = span.name;
    const bar = add(add(grid, "div", "track"), "div", span.own === most ? "bar slowest" : "bar");
    bar.style.marginLeft = `${Math.min(Math.max(100 * span.at / whole, 0), 99.5)}%`;
    bar.style.width = `${100 * span.took / whole}%`;
    bar.title = `${brief(span.own)} of its own`;
    add(grid, "div", "took", brief(span.took));
  }
}

function listEpisodes(chart) {
  const most = 500, table = $("#episodes table");
  const longest = [...chart.bands].sort((a, b) => (b.to - b.from) - (a.to - a.from)).slice(0, most);
  const oneDay = new Set(longest.map(band => chart.clock(band.from).slice(0, 10))).size === 1;
  for (const band of longest.sort((a, b) => a.from - b.from)) {
    const row = add(table, "tr");
    add(add(row, "td"), "button", "link", chart.clock(band.from).slice(oneDay ? 11 : 5, 21)).onclick = () => {
      chart.show(band.from, band.to, 0.08);
      showDetail(chart, slowest(chart.visible()));
    };
    for (const text of [brief(band.to - band.from), band.cause, band.toll]) add(row, "td", "", text);
  }
  if (chart.bands.length > most) add($("#episodes"), "p", "quiet", `The ${most} longest of ${chart.bands.length}. The timeline has them all.`);
}

// slowest prefers a point that has a waterfall to show.
function slowest(points) {
  const rank = p => (p.d || 0) * (p.s?.length > 2 ? 1 : p.s?.length > 1 ? 0.5 : 0.1);
  return points.reduce((a, b) => rank(b) > rank(a) ? b : a);
}

function listenToPointer(chart) {
  const { canvas } = chart, tip = $("#tip");
  const position = e => {
    const box = canvas.getBoundingClientRect();
    return [e.clientX - box.left, e.clientY - box.top];
  };
  let pressed = null;
  canvas.onpointerdown = e => { pressed = position(e)[0]; };
  canvas.onpointerleave = () => { tip.hidden = true; };
  canvas.onpointermove = e => {
    const [x, y] = position(e), p = pressed === null && chart.at(x, y);
    if (pressed !== null && Math.abs(x - pressed) > 4) {
      chart.dragged = [Math.max(Math.min(x, pressed), LEFT), Math.max(x, pressed, LEFT)];
      chart.draw();
    }
    if (!(tip.hidden = !p)) {
      tip.textContent = p.w;
      tip.style.left = `${Math.max(Math.min(x + 28, chart.width - 420), 0)}px`;
      tip.style.top = `${canvas.offsetTop + y + 14}px`;
    }
  };
  addEventListener("pointerup", e => {
    const { dragged } = chart, p = pressed !== null && chart.at(...position(e));
    pressed = chart.dragged = null;
    if (dragged) chart.show(chart.time(dragged[0]), chart.time(dragged[1]));
    else if (p) showDetail(chart, p);
  });
  canvas.ondblclick = $("#reset").onclick = () => chart.showAll();
}

function listenToKeys(chart) {
  chart.canvas.onkeydown = e => {
    const step = { ArrowLeft: -1, ArrowRight: +1 }[e.key];
    const next = step && chart.points[chart.points.indexOf(chart.selected) + step];
    if (next) showDetail(chart, next);
    if (e.key === "Escape") chart.showAll();
  };
}

function start() {
  const [head, ...rest] = $("#data").textContent.trim().split("\n").map(line => JSON.parse(line));
  const points = rest.filter(item => "t" in item), bands = rest.filter(item => "cause" in item);
  $("#episodes").hidden = !bands.length;
  if ($("#timeline").hidden = !points.length) return null;

  const chart = new Chart($("#chart"), head, points, bands);
  listEpisodes(chart);
  listenToPointer(chart);
  listenToKeys(chart);
  for (const link of document.querySelectorAll("#evidence button")) {
    const p = points.findLast(p => p.p === link.textContent && link.closest("tr").textContent.includes(p.w));
    if (p) link.onclick = () => showDetail(chart, p);
  }
  addEventListener("resize", () => chart.draw());
  matchMedia("(prefers-color-scheme: dark)").onchange = () => chart.draw();
  if (bands.length) {
    chart.show(bands[0].from, bands.at(-1).to, 0.08);
    showDetail(chart, slowest(chart.visible()));
  }
  return chart;
}

window.chart = start();
