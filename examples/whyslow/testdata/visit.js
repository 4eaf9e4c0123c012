// Uses the page as a person would, and then replaces it with what was seen.
const seen = {};
try {
  const canvas = document.querySelector("#chart"), text = selector => document.querySelector(selector).textContent;
  const pointer = (type, x, y) => {
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type, { bubbles: true, clientX: box.left + x, clientY: box.top + y }));
  };
  const span = () => chart.to - chart.from;

  document.querySelector("#reset").click();
  const whole = span();
  Object.assign(seen, { lanes: chart.lanes, points: chart.points.length, drawn: chart.shown.length, title: text("h1") });

  const request = chart.shown.find(p => p.l === 0 && p.s);
  for (const type of ["pointermove", "pointerdown", "pointerup"]) pointer(type, chart.x(request.t), chart.y(request));
  Object.assign(seen, { clicked: text("#title"), raw: text("#raw") });
  seen.bars = [...document.querySelectorAll("#waterfall .name")].map(name => name.textContent);

  pointer("pointerdown", 400, 50);
  pointer("pointermove", 500, 50);
  pointer("pointerup", 500, 50);
  seen.zoomed = span() < whole / 5;
  document.querySelector("#episodes button").click();
  document.querySelector("#reset").click();
  seen.restored = span() === whole;

  document.querySelector("#evidence button").click();
  seen.cited = text("#title");
  canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  seen.next = text("#title");

  Object.assign(seen, { ran: "ran" in window, images: document.images.length, fetched: performance.getEntriesByType("resource").length });
} catch (error) {
  seen.error = error.stack;
}
document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
